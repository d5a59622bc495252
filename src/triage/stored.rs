//! Brings a failure that was stored, in the history or in a link, up to today's keys.

use crate::engine::fingerprint;
use crate::export::key_again;
use crate::report::{Alias, Cause, Failure, MaskKind};

/// Keys its cause again. Each fingerprint that this replaces stays as an alias without a test.
pub(crate) fn rekey(failure: &mut Failure) {
    failure.key = key_again(failure, &failure.cause);
    // What was masked or cut before it was stored no longer gives the key that its log does.
    let Cause { message, expression, expected, test, .. } = &failure.cause;
    let mut texts = [expression, expected, test].into_iter().flatten().chain([message]);
    if texts.any(|text| MaskKind::is_in(text) || text.ends_with('…')) {
        return;
    }
    let mut former = vec![std::mem::replace(&mut failure.fingerprint, fingerprint::of(&failure.key))];
    let mut aliases = std::mem::take(&mut failure.aliases);
    for alias in aliases.iter_mut().filter(|alias| !alias.is_former()) {
        let cause = Cause { test: Some(alias.test.clone()), ..failure.cause.clone() };
        former.push(std::mem::replace(&mut alias.fingerprint, fingerprint::of(&key_again(failure, &cause))));
    }
    for fingerprint in former {
        if fingerprint != failure.fingerprint && aliases.iter().all(|alias| alias.fingerprint != fingerprint) {
            aliases.push(Alias { test: String::new(), fingerprint });
        }
    }
    failure.aliases = aliases;
}
