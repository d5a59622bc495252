//! What inputs gave besides logs.

use leptos::prelude::*;

use crate::protocol::sources;
use crate::protocol::triage::Changed;
use crate::report::{LabelledUrl, Obstacle};

#[derive(Clone, Copy, Default)]
pub struct Leftovers {
    /// Each with the address that met it.
    pub obstacles: RwSignal<Vec<(String, Obstacle)>>,
    pub offers: RwSignal<Vec<LabelledUrl>>,
    pub skipped: RwSignal<Vec<String>>,
    /// What came of a repository's issues.
    pub issues: RwSignal<Option<Changed>>,
}

impl Leftovers {
    pub fn receive(self, sources::Leftovers { address, obstacles, offers, skipped, issues, .. }: sources::Leftovers) {
        self.obstacles.write().extend(obstacles.into_iter().map(|obstacle| (address.clone(), obstacle)));
        self.skipped.write().extend(skipped);
        if issues.is_some() {
            self.issues.set(issues);
        }
        let mut offered = self.offers.write();
        for offer in offers {
            if offer.url != address && offered.iter().all(|link| link.url != offer.url) {
                offered.push(offer);
            }
        }
    }

    /// Clears what was said of the last input. Its offers stay, as the next input may be one of them.
    pub fn dismiss(self) {
        self.obstacles.write().clear();
        self.skipped.write().clear();
        self.issues.set(None);
    }
}
