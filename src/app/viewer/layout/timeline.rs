//! Where a job's time went.

use crate::limits::TIMELINE_SAMPLES;
use crate::protocol::viewer::Moment;
use crate::report::{Outcome, Span, Step};

/// A bar of the timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    /// Empty unless it is one step.
    pub name: String,
    pub span: Span,
    pub ms: u64,
    pub failed: bool,
}

/// A period for each step that has a duration. Of too many steps, neighbours that are too short to see are joined.
pub fn of_steps(steps: &[Step]) -> Vec<Period> {
    let timed = || steps.iter().filter_map(|step| Some((step, step.duration_ms?)));
    let total = timed().fold(0, |total: u64, (_, ms)| total.saturating_add(ms));
    let least = if timed().count() as u64 > TIMELINE_SAMPLES { total / TIMELINE_SAMPLES } else { 0 };
    let mut periods: Vec<Period> = Vec::new();
    for (step, ms) in timed().filter(|_| total > 0) {
        let failed = step.outcome == Outcome::Failed;
        match periods.last_mut() {
            Some(last) if last.ms < least && ms < least => {
                let span = Span { first: last.span.first, last: step.span.last };
                *last = Period { name: String::new(), span, ms: last.ms + ms, failed: last.failed || failed };
            }
            _ => periods.push(Period { name: step.name.clone(), span: step.span, ms, failed }),
        }
    }
    periods
}

/// A period between each two moments. One in which no time passed goes with the next.
pub fn of_moments(moments: &[Moment], failure: Option<u64>) -> Vec<Period> {
    let mut periods = Vec::new();
    let Some((mut start, rest)) = moments.split_first() else { return periods };
    for end in rest {
        if end.ms > start.ms {
            let span = Span { first: start.line, last: end.line };
            periods.push(Period { name: String::new(), span, ms: end.ms - start.ms, failed: false });
            start = end;
        }
    }
    if let Some(period) = failure.and_then(|line| periods.iter_mut().rfind(|period| period.span.first <= line)) {
        period.failed = true;
    }
    periods
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_of_steps_make_few_periods_and_lose_no_time() {
        let step = |line| Step { span: Span::line(line), duration_ms: Some(10), ..Step::default() };
        let mut steps: Vec<_> = (1..=5000).map(step).collect();
        steps[70] = Step { name: "test".into(), duration_ms: Some(9000), outcome: Outcome::Failed, ..step(71) };
        let periods = of_steps(&steps);
        assert!(periods.len() as u64 <= 2 * TIMELINE_SAMPLES);
        assert_eq!(periods.iter().map(|period| period.ms).sum::<u64>(), 58_990);
        let failed: Vec<_> = periods.iter().filter(|period| period.failed).map(|period| &period.name).collect();
        assert_eq!(failed, ["test"]);
    }

    #[test]
    fn timestamps_stand_in_for_steps() {
        let moments = [(1, 0), (5, 0), (9, 400), (20, 1000)].map(|(line, ms)| Moment { line, ms });
        let periods: Vec<_> = of_moments(&moments, Some(12)).iter().map(|p| (p.span.first, p.ms, p.failed)).collect();
        assert_eq!(periods, [(1, 400, false), (9, 600, true)]);
    }
}
