use super::super::scan::Phase;
use super::Row::{Gap, Line};
use super::*;
use crate::protocol::viewer::Scanned;
use crate::report::{LogReport, Outcome};

const LOG: LogId = LogId { input: crate::workspace::InputId(1), member: 0 };

fn span(first: u64, last: u64) -> Span {
    Span { first, last }
}

fn outline(lines: u64) -> Outline {
    Outline { id: Some(LOG), lines, ..Outline::default() }
}

fn model(log: Outline) -> Model {
    let mut model = Model::default();
    model.outline(log);
    model
}

fn listed(model: &Model) -> Vec<Row> {
    (0..model.rows.count()).map(|index| model.rows.at(index)).collect()
}

fn pattern(text: &str) -> Pattern {
    Pattern { text: text.into(), ..Pattern::default() }
}

fn answer(model: &mut Model, purpose: Purpose, lines: &[u64], at_end: bool) {
    let (run, _) = model.ask(purpose).unwrap();
    model.answer(
        purpose,
        run,
        Ok(Scanned { passed: lines.iter().copied().map(Span::line).collect(), next: 0, at_end }),
    );
}

#[test]
fn going_to_a_line_opens_its_step_and_it_stays_open() {
    let step = |first, last| Step { span: span(first, last), outcome: Outcome::Passed, ..Step::default() };
    let logs = vec![LogReport { steps: vec![step(1, 2), step(3, 4)], ..LogReport::default() }];
    let report = Arc::new(Report { logs, ..Report::default() });
    let log = || Outline { report: report.clone(), ..outline(4) };
    let mut model = model(log());
    assert_eq!(listed(&model), [Row::Step(1), Row::Step(3)]);
    model.go(99);
    model.outline(log());
    assert_eq!(listed(&model), [Row::Step(1), Row::Step(3), Line(3), Line(4)]);
    assert_eq!(model.jump, Some(Jump::Show(Line(4))));
}

#[test]
fn a_filter_keeps_context_evidence_and_bookmarks() {
    let mut model = model(outline(100));
    model.focus_on(Focus { line: 90, ..Focus::default() });
    model.set_bookmarks(vec![(LOG, 1)]);
    (model.filters, model.context) = (vec![Filter { pattern: pattern("x"), exclude: false }], 1);
    model.refilter();
    answer(&mut model, Purpose::Filter, &[10], true);
    let expected =
        [Line(1), Gap(span(2, 8)), Line(9), Line(10), Line(11), Gap(span(12, 89)), Line(90), Gap(span(91, 100))];
    assert_eq!(listed(&model), expected);
    assert_eq!(model.unhidden(span(10, 95)), [span(10, 11), span(90, 90)]);
}

#[test]
fn an_excerpt_never_shows_a_line_that_it_lacks() {
    let excerpt = Some(vec![(5, "a".into()), (6, "b".into()), (1 << 60, "c".into())]);
    let mut model = model(Outline { excerpt, ..outline(1 << 60) });
    model.select_and_go(span(2, u64::MAX));
    model.show(span(1, 1 << 59));
    assert_eq!(listed(&model), [Gap(span(1, 4)), Line(5), Line(6), Gap(span(7, (1 << 60) - 1)), Line(1 << 60)]);
}

#[test]
fn a_search_shows_the_first_match_below_the_top_and_wraps_around() {
    let mut model = model(outline(100));
    model.top = 40;
    model.search_for(pattern("x"));
    answer(&mut model, Purpose::Search, &[7], false);
    assert_eq!(model.cursor, 0);
    answer(&mut model, Purpose::Search, &[50], true);
    assert_eq!(model.cursor, 50);
    model.next(true);
    assert_eq!(model.cursor, 7);
}

#[test]
fn a_late_answer_to_another_search_is_dropped() {
    let mut model = model(outline(100));
    model.search_for(pattern("x"));
    let (run, _) = model.ask(Purpose::Search).unwrap();
    model.search_for(pattern("y"));
    model.answer(Purpose::Search, run, Ok(Scanned { passed: vec![span(1, 9)], next: 101, at_end: true }));
    assert_eq!((model.matches.count(), model.searching.next), (0, 1));
}

#[test]
fn a_search_follows_a_log_that_grows_while_the_worker_answers() {
    let mut model = model(Outline { is_loading: true, ..outline(10) });
    model.search_for(pattern("x"));
    let (run, _) = model.ask(Purpose::Search).unwrap();
    model.outline(outline(20));
    model.answer(Purpose::Search, run, Ok(Scanned { passed: vec![], next: 11, at_end: true }));
    assert_eq!(model.searching.phase, Phase::Due);
}

#[test]
fn the_selection_grows_and_shrinks_from_its_fixed_end() {
    let mut model = model(outline(10));
    model.select(5, false);
    model.step(2, true);
    assert_eq!(model.selection, Some(span(5, 7)));
    model.step(-3, true);
    model.step(-1, true);
    assert_eq!(model.selection, Some(span(3, 5)));
    model.step(i64::MAX, false);
    assert_eq!(model.selection, Some(span(10, 10)));
}

#[test]
fn a_match_beyond_the_last_report_can_be_gone_to() {
    let log = || Outline { is_loading: true, ..outline(10) };
    let mut model = model(log());
    model.search_for(pattern("x"));
    let (run, _) = model.ask(Purpose::Search).unwrap();
    model.answer(Purpose::Search, run, Ok(Scanned { passed: vec![span(15, 15)], next: 21, at_end: true }));
    model.outline(log());
    assert_eq!((model.cursor, model.rows.count()), (15, 20));
}

#[test]
fn a_search_counts_only_what_the_filter_shows_and_ends_the_selection() {
    let mut model = model(outline(100));
    model.filters = vec![Filter { pattern: pattern("kept"), exclude: false }];
    model.refilter();
    answer(&mut model, Purpose::Filter, &[10, 20], true);
    model.select(10, false);
    model.search_for(pattern("sought"));
    answer(&mut model, Purpose::Search, &[5, 20, 30], true);
    assert_eq!((model.matches.count(), model.hidden_matches(), model.cursor, model.selection), (1, 2, 20, None));
    assert_eq!(model.unhidden(span(1, 100)), [span(10, 10), span(20, 20)]);

    model.filters.clear();
    model.refilter();
    assert_eq!((model.matches.count(), model.hidden_matches()), (3, 0));
}
