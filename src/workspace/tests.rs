use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::analyze;
use crate::report::overview::{Remedy, roll_up_headline};
use crate::report::{Bookmark, Kind, LeftOut, Member, Pattern, Report, View};
use crate::triage::{group, group_with};

fn log(input: u64, member: u32) -> LogId {
    LogId { input: InputId(input), member }
}

fn files(id: u64) -> Action {
    let files = vec![FileName { path: "build.log".into(), size: 9 }];
    Action::Add(Input::new(InputId(id), Origin::Files { files, source: None }))
}

fn loaded(id: u64, logs: u32) -> Action {
    Action::Loaded(InputId(id), (0..logs).map(|member| log(id, member)).collect())
}

fn received(id: u64, view: View) -> Action {
    Action::Receive { logs: vec![log(id, 0)], view, left_out: LeftOut::default() }
}

fn note(text: &str) -> Action {
    Action::WriteNote { fingerprint: "a".into(), note: text.into() }
}

fn merge(one: &str, other: &str) -> Choice {
    Choice::Merge { fingerprints: vec![one.into(), other.into()] }
}

fn after(actions: impl IntoIterator<Item = Action>) -> Timeline {
    let mut timeline = Timeline::default();
    actions.into_iter().for_each(|action| timeline.apply(&action));
    timeline
}

#[test]
fn closing_a_log_leaves_its_namesake_and_the_rest_of_the_baseline() {
    let baseline = [0, 1].map(|member| Action::SetBaseline(log(1, member), true));
    let mut timeline = after([files(1), loaded(1, 3)].into_iter().chain(baseline).chain([Action::Close(log(1, 0))]));
    assert_eq!(timeline.present().arrangement().closed, [log(1, 0)].into());
    assert_eq!(timeline.present().baseline, [log(1, 1)].into());
    timeline.undo();
    assert_eq!((timeline.present().open_logs(), timeline.present().baseline.len()), (3, 2));
}

#[test]
fn an_input_that_gave_nothing_new_is_no_step() {
    let twice = Action::Supersede(Supersession { old: log(2, 0), heir: log(1, 0) });
    let mut timeline =
        after([files(1), loaded(1, 1), files(2), twice, loaded(2, 1), files(3), Action::Abandon(InputId(3))]);
    assert_eq!(timeline.present().arrangement().inputs, [InputId(1)]);
    timeline.undo();
    assert_eq!((timeline.present(), timeline.undo_name()), (&Workspace::default(), None));
}

#[test]
fn an_input_that_once_gave_logs_keeps_its_place() {
    assert_eq!(after([files(1), loaded(1, 1), Action::Abandon(InputId(1))]).present().open_logs(), 1);
}

#[test]
fn a_received_report_adds_to_the_readers_work_once_and_its_full_log_inherits_it() {
    let view = View { note: "theirs".into(), bookmarks: vec![Bookmark { log: 0, line: 7 }], ..View::default() };
    let own = [files(1), loaded(1, 1), Action::ToggleBookmark(log(1, 0), 3), note("mine")];
    let mut timeline = after(own.into_iter().chain([files(2), received(2, view.clone()), loaded(2, 1)]));
    assert_eq!(timeline.present().bookmarks, [(log(1, 0), 3), (log(2, 0), 7)].into());
    assert_eq!(timeline.present().notes["a"], "mine");

    timeline.apply(&Action::ToggleBookmark(log(2, 0), 7));
    timeline.apply(&received(2, view));
    assert_eq!(timeline.present().bookmarks.len(), 1);
    timeline.undo();

    timeline.apply(&Action::Supersede(Supersession { old: log(2, 0), heir: log(1, 0) }));
    assert_eq!(timeline.present().bookmarks, [(log(1, 0), 3), (log(1, 0), 7)].into());
    assert_eq!(timeline.present().inputs[0].received.as_ref().unwrap().note, "theirs");
}

#[test]
fn undoing_a_merge_in_a_received_report_forgets_only_one_made_there() {
    let (older, newer) = (merge("a", "b"), merge("c", "d"));
    let mut timeline = after([Action::Regroup(older.clone()), files(1), received(1, View::default())]);
    let before = timeline.present().corrections.clone();
    timeline.apply(&Action::Ungroup(older.clone()));
    assert_eq!(timeline.present().corrections_since(&before), []);
    assert_eq!(timeline.present().arrangement().suspended, [older]);

    timeline.apply(&Action::Regroup(newer.clone()));
    let before = timeline.present().corrections.clone();
    timeline.apply(&Action::Ungroup(newer.clone()));
    assert_eq!(timeline.present().corrections_since(&before), [Correction::Forget(newer)]);
}

#[test]
fn undo_forgets_a_merge_and_clear_does_not() {
    let mut timeline = after([files(1), loaded(1, 1), Action::Regroup(merge("a", "b"))]);
    let merged = timeline.present().corrections.clone();
    timeline.apply(&Action::Clear);
    assert_eq!(timeline.present().corrections_since(&merged), []);
    timeline.undo();
    timeline.undo();
    assert_eq!(timeline.present().corrections_since(&merged), [Correction::Forget(merge("a", "b"))]);
}

#[test]
fn clear_keeps_marks_and_added_masks_for_the_next_log() {
    let masking = Masking { hide: vec!["db-7".into()], show: vec!["maria".into()] };
    let work =
        [Action::SetMasks(Masks { masking, ..Masks::default() }), Action::Mark(vec!["a".into()], Some(Mark::Noise))];
    let timeline = after([files(1), note("n")].into_iter().chain(work).chain([Action::Clear]));
    let Workspace { masks, marks, notes, .. } = timeline.present();
    assert_eq!(masks.masking, Masking { hide: vec!["db-7".into()], show: Vec::new() });
    assert_eq!((marks["a"], notes.len()), (Mark::Noise, 0));
}

#[test]
fn a_note_is_one_step_and_a_look_is_none() {
    let list = ListView { text: "x".into(), ..ListView::default() };
    let typing = ["n", "no"].map(note);
    let mut timeline = after([files(1)].into_iter().chain(typing).chain([Action::List(list)]));
    timeline.undo();
    assert_eq!((timeline.present().notes.len(), timeline.undo_name()), (0, Some("add logs")));
}

#[test]
fn a_new_log_lifts_the_lists_filter() {
    let list = ListView { text: "x".into(), kind: Some(Kind::Lint), ..ListView::default() };
    assert_eq!(after([files(1), Action::List(list), files(2)]).present().list, ListView::default());
}

#[test]
fn version_1_opens_and_a_later_one_is_left_alone() {
    let json = include_str!("version-1.json");
    let workspace = Workspace::from_json(json).unwrap();
    assert_eq!(
        (workspace.open_logs(), &*workspace.notes["1-ab"], workspace.marks["1-ab"]),
        (4, "Since Tuesday", Mark::Done)
    );
    assert_eq!(workspace.causes, [(log(7, 0), Span { first: 2, last: 3 })]);
    assert_eq!((workspace.list.tab, workspace.place.target), (Tab::Jobs, Target::Occurrence(1)));
    assert_eq!(Workspace::from_json(&json.replace("\"version\": 1", "\"version\": 2")), None);
    assert_eq!(Workspace::from_json(&json[..90]), None);
}

fn morning() -> Report {
    let same_message: String = ["a", "b", "c"].map(|file| format!("src/{file}.c:1:1: error: expected ';'\n")).concat();
    let logs = [
        ("linux", same_message.as_str()),
        ("mac", "src/d.c:1:1: error: unknown type name 'Pump'\n"),
        ("fetch", "fatal: unable to access 'https://example.org/': Could not resolve host: example.org\n"),
        ("docs", "Started by timer\nFinished: SUCCESS\n"),
    ];
    group(logs.map(|(name, text)| analyze(name, text.as_bytes())).into())
}

#[test]
fn one_message_in_many_files_is_one_row_that_opens() {
    let (report, mut list, marks) = (morning(), ListView::default(), BTreeMap::new());
    let rows = list.failure_rows(&report, &marks);
    assert_eq!((report.groups.len(), rows.len()), (5, 3));
    let rolled = rows.iter().find(|row| row.groups().len() == 3).unwrap().groups();
    assert_eq!(roll_up_headline(&report, rolled), "expected ';', in 3 files");
    list.unrolled.insert(report.groups[rolled[1]].fingerprint.clone());
    assert_eq!(list.failure_rows(&report, &marks).len(), 6);
}

#[test]
fn jobs_are_sorted_and_filtered() {
    let report = morning();
    let marks = BTreeMap::from([(report.logs[1].failures[0].fingerprint.clone(), Mark::Done)]);
    let names =
        |list: ListView| list.job_rows(&report, &marks).iter().map(|&log| &*report.logs[log].name).collect::<Vec<_>>();
    assert_eq!(names(ListView::default()), ["fetch", "linux", "mac", "docs"]);
    assert_eq!(names(ListView { order: JobOrder::Name, ..ListView::default() }), ["docs", "fetch", "linux", "mac"]);
    assert_eq!(names(ListView { remedy: Some(Remedy::Retry), ..ListView::default() }), ["fetch"]);
    assert_eq!(names(ListView { text: "PUMP".into(), ..ListView::default() }), ["mac"]);
    assert_eq!(names(ListView { kind: Some(Kind::Build), hide_marked: true, ..ListView::default() }), ["linux"]);
}

#[test]
fn a_place_follows_its_failure_through_a_merge_and_gives_way_when_it_has_gone() {
    let report = morning();
    let [first, own] = [0, 1].map(|log| report.logs[log].failures[0].fingerprint.clone());
    let merged = group_with(report.logs, &[merge(&first, &own)]);
    let at = |fingerprint: &str| Place { subject: Some(Subject::Failure(fingerprint.into())), ..Place::default() };
    assert_eq!(at(&own).find(&merged, 1), Found::Group(0, Member { log: 1, failure: 0 }));
    assert_eq!(at("gone").find(&merged, 2).failure(&merged).unwrap().0, 2);
    assert_eq!(Place { subject: Some(Subject::Log), ..Place::default() }.find(&merged, 3), Found::Nothing);
}

fn any_action() -> impl Strategy<Value = Action> {
    (0..21u8, 1..4u64, 0..3u32, 1..5u64, "[ab\"é\n]{0,2}", any::<bool>()).prop_map(
        |(which, id, member, line, text, flag)| {
            let (log, span) = (log(id, member), Span::line(line));
            let pattern = Pattern { text: text.clone(), regex: flag, match_case: false };
            match which {
                0 | 1 => files(id),
                2 => Action::Add(Input::new(InputId(id), Origin::Address { address: text, agreed: flag })),
                3 => loaded(id, 3),
                4 => Action::Close(log),
                5 if flag => Action::Remove(InputId(id)),
                5 => Action::Clear,
                6 => Action::ChooseCause(log, span),
                7 => Action::TakeBackCauses(vec![log]),
                8 => Action::SetBaseline(log, flag),
                9 => Action::Regroup(merge("a", &text)),
                10 => Action::Ungroup(merge("a", &text)),
                11 => Action::Mark(vec![text], flag.then_some(Mark::Retried)),
                12 => Action::ToggleBookmark(log, line),
                13 => Action::FilterLines(LineFilters {
                    patterns: vec![Filter { pattern, exclude: flag }],
                    context: member,
                    only_new: flag,
                }),
                14 if flag => note(&text),
                14 => Action::NameRepository(log, text),
                15 => Action::SetMasks(Masks {
                    masking: Masking { hide: vec![text], show: Vec::new() },
                    unmasked: Vec::new(),
                }),
                16 => Action::List(ListView { text, hide_guesses: flag, search: pattern, ..ListView::default() }),
                17 => Action::Go(Place {
                    log: Some(log),
                    subject: Some(Subject::Failure(text)),
                    target: Target::Lines(Reveal::line(line)),
                    selection: Some(span),
                }),
                18 => Action::Supersede(Supersession { old: log, heir: self::log(line, 0) }),
                19 => received(id, View { note: text, selection: Some(span), ..View::default() }),
                _ => Action::Abandon(InputId(id)),
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn saving_and_restoring_after_each_action_changes_nothing(actions in prop::collection::vec(any_action(), 1..40)) {
        let (mut timeline, mut restored) = (Timeline::default(), Workspace::default());
        for action in &actions {
            timeline.apply(action);
            restored.apply(action);
            restored = Workspace::from_json(&restored.to_json()).unwrap();
            prop_assert_eq!(&restored, timeline.present());
            let mut named = restored.bookmarks.iter().map(|(log, _)| log).chain(&restored.baseline).chain(&restored.place.log);
            prop_assert!(named.all(|log| restored.is_open(*log)));
        }
    }

    #[test]
    fn undo_leads_to_the_start_and_redo_back(actions in prop::collection::vec(any_action(), 1..40)) {
        let mut timeline = after(actions);
        let end = timeline.present().clone();
        while timeline.undo_name().is_some() {
            timeline.undo();
        }
        prop_assert_eq!(Workspace { list: ListView::default(), place: Place::default(), ..timeline.present().clone() }, Workspace::default());
        while timeline.redo_name().is_some() {
            timeline.redo();
        }
        prop_assert_eq!(timeline.present(), &end);
    }
}
