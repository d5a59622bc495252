//! Which row of the list shows which line, once steps are folded or lines are hidden.

use super::line_set::LineSet;
use crate::report::{Outcome, Span, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Row {
    Line(u64),
    /// Lines that a filter hides, or that a link does not hold.
    Gap(Span),
    /// The heading of the step that starts at this line.
    Step(u64),
}

impl Row {
    pub fn line(self) -> u64 {
        match self {
            Self::Line(line) | Self::Step(line) | Self::Gap(Span { first: line, .. }) => line,
        }
    }

    /// Rows are listed in ascending order of this.
    pub fn order(self) -> (u64, bool) {
        (self.line(), !matches!(self, Self::Step(_)))
    }
}

pub struct Rows {
    lines: u64,
    shape: Shape,
}

enum Shape {
    /// Every line, under the headings of the steps.
    Steps(Vec<Fold>),
    /// Some lines, and one row for each gap. `starts` has the first line of every row.
    Sparse { shown: LineSet, starts: LineSet },
}

struct Fold {
    span: Span,
    is_open: bool,
    /// The index of its heading.
    row: u64,
}

impl Fold {
    fn rows_inside(&self) -> u64 {
        if self.is_open { self.span.last - self.span.first + 1 } else { 0 }
    }
}

impl Default for Rows {
    fn default() -> Self {
        Self::sparse(0)
    }
}

impl Rows {
    pub fn stepped(lines: u64, steps: &[Step], is_open: &dyn Fn(&Step) -> bool) -> Self {
        let mut folds = Vec::new();
        let (mut row, mut line) = (0, 1);
        for step in steps {
            let span = Span { first: step.span.first, last: step.span.last.min(lines) };
            if line <= span.first && span.first <= span.last {
                let fold = Fold { span, is_open: is_open(step), row: row + span.first - line };
                (row, line) = (fold.row + 1 + fold.rows_inside(), span.last + 1);
                folds.push(fold);
            }
        }
        Self { lines, shape: Shape::Steps(folds) }
    }

    /// One gap, in which [`Self::show`] opens lines.
    pub fn sparse(lines: u64) -> Self {
        let mut starts = LineSet::default();
        starts.insert(Span::line(1));
        Self { lines, shape: Shape::Sparse { shown: LineSet::default(), starts } }
    }

    /// The lines in sight, unless that is all but those of folded steps.
    pub fn shown(&self) -> Option<&LineSet> {
        match &self.shape {
            Shape::Steps(_) => None,
            Shape::Sparse { shown, .. } => Some(shown),
        }
    }

    /// For a sparse list of a log that is still being read.
    pub fn grow(&mut self, lines: u64) {
        self.lines = lines;
    }

    pub fn show(&mut self, span: Span) {
        if let Shape::Sparse { shown, starts } = &mut self.shape {
            let first = span.first.max(1);
            shown.insert(Span { first, last: span.last });
            starts.insert(Span { first, last: span.last.saturating_add(1) });
        }
    }

    pub fn count(&self) -> u64 {
        match &self.shape {
            Shape::Steps(folds) => {
                folds.last().map_or(self.lines, |last| last.row + 1 + last.rows_inside() + self.lines - last.span.last)
            }
            Shape::Sparse { starts, .. } => starts.before(self.lines.saturating_add(1)),
        }
    }

    /// `index` is less than [`Self::count`].
    pub fn at(&self, index: u64) -> Row {
        match &self.shape {
            Shape::Steps(folds) => match folds[..folds.partition_point(|fold| fold.row <= index)].last() {
                None => Row::Line(index + 1),
                Some(fold) if fold.row == index => Row::Step(fold.span.first),
                Some(fold) => Row::Line(fold.span.last + (index - fold.row) - fold.rows_inside()),
            },
            Shape::Sparse { shown, starts } => match starts.nth(index).unwrap_or(self.lines) {
                line if shown.contains(line) => Row::Line(line),
                first => {
                    let last = starts.nth(index + 1).map_or(self.lines, |next| self.lines.min(next - 1));
                    Row::Gap(Span { first, last })
                }
            },
        }
    }

    /// The index of `row`, or else of the heading or gap that stands for its line now.
    pub fn index_of(&self, row: Row) -> u64 {
        let line = row.line().clamp(1, self.lines.max(1));
        match &self.shape {
            Shape::Steps(folds) => match fold_before(folds, line) {
                None => line - 1,
                Some(fold) if row == Row::Step(fold.span.first) => fold.row,
                Some(fold) if !fold.is_open && line <= fold.span.last => fold.row,
                Some(fold) => fold.row + fold.rows_inside() + line - fold.span.last,
            },
            Shape::Sparse { starts, .. } => starts.before(line.saturating_add(1)) - 1,
        }
    }

    /// The first line of the step that `line` is in, and whether that step is open.
    pub fn step_of(&self, line: u64) -> Option<(u64, bool)> {
        let Shape::Steps(folds) = &self.shape else { return None };
        fold_before(folds, line).filter(|fold| line <= fold.span.last).map(|fold| (fold.span.first, fold.is_open))
    }
}

fn fold_before(folds: &[Fold], line: u64) -> Option<&Fold> {
    folds[..folds.partition_point(|fold| fold.span.first <= line)].last()
}

/// Whether a step starts open: if it failed or holds a failure, and the last one, where a job that says nothing ends.
pub fn opens_by_itself(step: &Step, steps: &[Step], failures: &LineSet) -> bool {
    let is_last = steps.last().is_some_and(|last| last.span == step.span);
    let holds_failure = failures.at_or_after(step.span.first).is_some_and(|line| line <= step.span.last);
    step.outcome == Outcome::Failed
        || holds_failure
        || (is_last && (step.outcome != Outcome::Passed || steps.len() == 1))
}

#[cfg(test)]
mod tests {
    use super::Row::{Gap, Line};
    use super::*;

    fn span(first: u64, last: u64) -> Span {
        Span { first, last }
    }

    fn step(first: u64, last: u64, outcome: Outcome) -> Step {
        Step { span: span(first, last), outcome, ..Step::default() }
    }

    fn listed(rows: &Rows) -> Vec<Row> {
        let listed: Vec<_> = (0..rows.count()).map(|index| rows.at(index)).collect();
        assert!(listed.iter().map(|&row| rows.index_of(row)).eq(0..rows.count()));
        assert!(listed.is_sorted_by_key(|row| row.order()));
        listed
    }

    #[test]
    fn a_folded_step_is_its_heading() {
        let steps = [step(2, 4, Outcome::Passed), step(5, 6, Outcome::Failed), step(8, 20, Outcome::Passed)];
        let rows = Rows::stepped(9, &steps, &|step| opens_by_itself(step, &steps, &LineSet::default()));
        assert_eq!(listed(&rows), [Line(1), Row::Step(2), Row::Step(5), Line(5), Line(6), Line(7), Row::Step(8)]);
        assert_eq!(rows.index_of(Line(3)), 1);
        assert_eq!([3, 6, 7].map(|line| rows.step_of(line)), [Some((2, false)), Some((5, true)), None]);
    }

    #[test]
    fn a_step_that_holds_a_failure_is_open() {
        let steps = [step(1, 4, Outcome::Unknown), step(5, 6, Outcome::Unknown), step(7, 9, Outcome::Unknown)];
        let mut failures = LineSet::default();
        failures.insert(Span::line(6));
        assert_eq!(steps.each_ref().map(|step| opens_by_itself(step, &steps, &failures)), [false, true, true]);
    }

    #[test]
    fn hidden_lines_become_counted_gaps() {
        let mut rows = Rows::sparse(50_000_000);
        assert_eq!(listed(&rows), [Gap(span(1, 50_000_000))]);
        rows.show(span(0, 2));
        rows.show(span(49_999_998, 49_999_998));
        let end = Gap(span(49_999_999, 50_000_000));
        assert_eq!(listed(&rows), [Line(1), Line(2), Gap(span(3, 49_999_997)), Line(49_999_998), end]);
        assert_eq!(rows.index_of(Line(1000)), 2);
        rows.show(span(49_999_999, 50_000_005));
        assert_eq!(listed(&rows)[4..], [Line(49_999_999), Line(50_000_000)]);
    }

    #[test]
    fn an_empty_log_has_no_rows() {
        assert_eq!([Rows::sparse(0).count(), Rows::stepped(0, &[], &|_| true).count()], [0, 0]);
    }
}
