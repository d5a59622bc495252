//! Narrows the list by kind and by text.

use leptos::prelude::*;

use crate::app::{App, format, ui};
use crate::report::{Group, Kind, Report};

#[derive(Clone, Copy)]
pub struct Filter {
    text: RwSignal<String>,
    /// A kind's name, or empty for all.
    kind: RwSignal<String>,
}

impl Filter {
    pub fn new() -> Self {
        Self { text: RwSignal::default(), kind: RwSignal::default() }
    }

    pub fn clear(self) {
        self.text.set(String::new());
        self.kind.set(String::new());
    }

    /// The places in `report.groups` of the groups of that kind which hold every word.
    pub fn apply(self, report: &Report) -> Vec<usize> {
        let (text, kind) = (self.text.get(), self.kind.get());
        let passes = |group: &Group| {
            (kind.is_empty() || group.kind.name() == kind)
                && text.split_whitespace().all(|word| mentions(report, group, word))
        };
        (0..report.groups.len()).filter(|&index| passes(&report.groups[index])).collect()
    }

    pub fn controls(self, app: App) -> AnyView {
        let is_useful =
            move || app.report.read().groups.len() > 1 || !self.text.read().is_empty() || !self.kind.read().is_empty();
        ui::when(is_useful, move || {
            let options = ui::live(move || kinds(&app.report.get(), &self.kind.get()));
            view! {
                <input class="field" type="search" aria-label="Filter failures" placeholder="Filter"
                    prop:value=move || self.text.get() on:input=move |event| self.text.set(event_target_value(&event)) />
                <select class="field" aria-label="Kind of failure" on:change=move |event| self.kind.set(event_target_value(&event))>
                    {options}
                </select>
            }
            .into_any()
        })
    }
}

fn kinds(report: &Report, chosen: &str) -> AnyView {
    let option = |value: &'static str, label: String| {
        view! { <option value=value prop:selected={value == chosen}>{label}</option> }.into_any()
    };
    let mut options = vec![option("", "All kinds".into())];
    for kind in Kind::ALL {
        let count = report.groups.iter().filter(|group| group.kind == kind).count();
        if count > 0 || kind.name() == chosen {
            options.push(option(kind.name(), format!("{} ({})", kind.name(), format::number(count as u64))));
        }
    }
    options.into_any()
}

fn mentions(report: &Report, group: &Group, word: &str) -> bool {
    let holds =
        |text: &String| text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    holds(&group.headline)
        || holds(&group.fingerprint)
        || group.logs.iter().any(holds)
        || group.failures(&report.logs).any(|(_, failure)| {
            failure
                .tests
                .iter()
                .chain(&failure.known)
                .chain(failure.cause.location.iter().map(|at| &at.file))
                .any(holds)
        })
}
