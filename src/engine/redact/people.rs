//! Tells e-mail addresses and people's accounts from what only looks like them.

use super::words::has;

/// What follows an `@` in the names of files, units and symbols, as in `icon@2x.png` or `getty@tty1.service`.
const NOT_DOMAINS: &str = "js mjs cjs jsx ts tsx json map css html png jpg jpeg gif svg webp pdf tgz gz tar zip jar \
    rb txt log xml yml yaml lock patch xpi dll exe cpp java service socket slice timer mount plt qm po localhost";
/// An address that ends in one of these, or in a country's code, is one whatever follows it.
const COMMON_DOMAINS: &str = "com org net edu gov mil int info biz dev app xyz email cloud tech example test invalid";
/// Countries' codes that are the endings of source files too.
const SOURCE_FILES: &str = "py rs go cc sh pl pm kt cs ml hs ex so md mm";

pub(super) fn is_address(before: &str, address: &str, after: &str) -> bool {
    let (name, domain) = address.split_once('@').unwrap_or_default();
    let ending = domain.rsplit('.').next().unwrap_or_default();
    let word_before = before.rsplit([' ', '\t', '"', '\'']).next().unwrap_or_default();
    let is_in_authority = word_before.rsplit_once("://").is_some_and(|(_, rest)| !rest.contains(['/', '?']));
    let is_id = name.len() >= 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_version =
        domain.trim_start_matches('v').split('.').take(2).all(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    if is_in_authority || is_id || is_version || name == "git" || has(NOT_DOMAINS, ending) {
        return false;
    }
    if has(COMMON_DOMAINS, &ending.to_ascii_lowercase()) || ending.len() == 2 && !has(SOURCE_FILES, ending) {
        return true;
    }
    // `name@file.ext:12` is a stack frame, and `name@a.worker-1` a host.
    let goes_on = after.strip_prefix([':', '-']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let is_code = ending.len() > 3 && ending.contains(char::is_uppercase) && ending.contains(char::is_lowercase);
    !(goes_on || is_code || after.starts_with('('))
}

pub(super) fn is_person(name: &str) -> bool {
    // Taskcluster makes an account for each task.
    let is_task = name.strip_prefix("task_").is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_digit()));
    // Windows adds `.MACHINE` to a profile's name, and shortens long names with `~1`.
    let name = name.split(['.', '~']).next().unwrap_or_default();
    !is_task && !include_str!("machine-users.txt").lines().any(|account| account.eq_ignore_ascii_case(name))
}
