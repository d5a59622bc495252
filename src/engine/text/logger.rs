//! What the loggers of systems and devices put before a line: logcat, syslog, the journal and a clock since boot.

use super::prefix::Level;
use crate::engine::pattern::pattern;

/// None of these prefixes is longer.
const HEAD_BYTES: usize = 160;

fn head(text: &[u8]) -> &str {
    text[..text.len().min(HEAD_BYTES)].utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// Android's log, as `adb logcat` and Android Studio lay it out: `04-18 09:12:40.317  8841  8841 E Shop: `.
pub(super) fn logcat(text: &[u8]) -> Option<(usize, Level)> {
    let record = pattern!(
        r"^((?:\d\d-\d\d \d\d:\d\d:\d\d\.\d+:? +)?(?:\d+ +\d+ ([VDIWEFA]) [^:]*:|(?:\d+-\d+/\S+ )?([VDIWEFA])/[\w.$/-]+ *(?:\( *\d+\))?:|\d+-\d+ +\S+ +\S+ +([VDIWEFA]) ))(?: |$)"
    );
    let [prefix, levels @ ..] = record.groups::<4>(head(text))?;
    let level = match levels.concat().as_str() {
        "E" | "F" | "A" => Level::Error,
        "W" => Level::Warning,
        _ => Level::Info,
    };
    Some((text.len().min(prefix.len() + 1), level))
}

/// After syslog's timestamp: `web2 till[304]: `. Returns its length and the program's name.
pub(super) fn syslog(text: &[u8]) -> Option<(usize, &[u8])> {
    let [prefix, program] = pattern!(r"^([\w.-]+ ([\w./@()-]+\[\d+\]|kernel):)(?: |$)").groups(head(text))?;
    Some((text.len().min(prefix.len() + 1), program.as_bytes()))
}

/// The clocks of dmesg, Zephyr and `flutter -v`: `[ 4121.338104] `, `[00:00:03.127,000] `, `[  +41 ms] `.
pub(super) fn uptime(text: &[u8]) -> Option<usize> {
    let clock = pattern!(
        r"^\[(?: *\d+\.\d{3,}| *\+\d+ ms| {8}|\d\d:\d\d:\d\d\.\d{3},\d{3}|[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ [\d:]{8} \d{4})\](?:\[ *[CT]\d+\])?(?: |$)"
    );
    clock.find(head(text)).map(|found| found.end)
}

/// One of several processes: `[pod/till-5c8/server] ` of kubectl, `[rank3]: ` of torchrun, `==> web: ` of Vagrant.
pub(super) fn process(text: &[u8]) -> Option<(usize, &[u8])> {
    let name = pattern!(r"^(\[pod/[^ \]]+\]|\[[a-z][\w-]*[\d_][\w-]*\]:|==> [\w.-]+:)(?: |$)").group(head(text))?;
    Some((text.len().min(name.len() + 1), name.as_bytes()))
}

/// A time as a locale writes it: `1/31/2026 9:44:06 PM `, `31.01.2026 21:44:06 `, Tomcat's `31-Jan-2026 21:44:06.512 `
/// and Netlify's `9:44:06 PM: `. Which number is the day cannot be told, so it is only peeled.
pub(super) fn local_time(text: &[u8]) -> Option<usize> {
    let time = pattern!(
        r"^(?:\d\d?[./-](?:\d\d?|[A-Z][a-z]{2})[./-]\d{4},? \d\d?:\d\d:\d\d(?:[.,]\d+)?(?: [AP]M)?|\d\d?:\d\d:\d\d [AP]M):?(?: |$)"
    );
    time.find(head(text)).map(|found| found.end)
}

/// A JVM logger's name after its level, as in `gradle --debug`: `[org.gradle.api.Task] `.
pub(super) fn name(text: &[u8]) -> Option<usize> {
    let name = pattern!(r"^\[(?:[a-z]\w*\.){2,}[A-Z][\w$]*\](?: |$)");
    text.starts_with(b"[").then(|| name.find(head(text)))?.map(|found| found.end)
}
