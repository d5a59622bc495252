//! The consoles of JUnit 4 and 5.
//!
//! ```text
//! 1) addsPrices(shop.CartTest)
//! java.lang.AssertionError: expected:<350> but was:<351>
//!
//!   JUnit Jupiter:CartTest:addsPrices()
//!     MethodSource [className = 'shop.CartTest', methodName = 'addsPrices', methodParameterTypes = '']
//!     => org.opentest4j.AssertionFailedError: expected: <350> but was: <351>
//! ```

use crate::engine::cause::jvm;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::FailedTest;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Outcome;

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Exception", "Error", "Failure", "Source [className", "test)", "tests)"], read };

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some([class, method]) =
        pattern!(r"^\w+Source \[className = '([^']+)'(?:, methodName = '([^']+)')?").groups(text)
    {
        let Some((header, found)) = at.previous().zip(at.next().and_then(jvm::failure)) else { return };
        let name = if method.is_empty() { class.to_owned() } else { format!("{class}.{method}") };
        out.failed_test(FailedTest::new(header, name).caused_by(found));
    } else if pattern!(r"^OK \(\d+ tests?\)$").is_match(text) {
        out.summary(at, Outcome::Passed);
    } else if let Some(test) = heading(at).and_then(numbered) {
        out.failed_test(test);
    }
}

/// JUnit 4's heading is on this line if its class is named as tests are, or else above its exception.
fn heading(at: At) -> Option<At> {
    if pattern!(r"Tests?\)$").is_match(at.text()) {
        return Some(at);
    }
    pattern!(r"^[a-z]\w*\.[\w.$]+(?:Exception|Error|Failure)").find(at.trimmed()).and_then(|_| at.previous())
}

fn numbered(header: At) -> Option<FailedTest> {
    let name = pattern!(r"^\d+\) (.+\([\w.$]+\)|[\w.$]+)$").group(header.trimmed())?;
    Some(FailedTest::new(header, name).caused_by(jvm::failure(header.next()?)?))
}
