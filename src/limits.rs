//! Every limit of size, depth and count, with its reason.

// Analysis

/// Bytes of one line that the engine reads. Longer lines are data dumps; the viewer still shows them whole.
pub const LINE_BYTES: usize = 8 * 1024;

/// Lines that a parser may read below the one that woke it, and so the depth of a stack. A Java trace names its origin last.
pub const LINES_AHEAD: usize = 2000;

/// Lines that a parser may read above the one that woke it. Most runners name a failed test after its output.
pub const LINES_BEHIND: usize = 1000;

/// Lines of failed tests' messages that are read from one XML test report. Each one's place in the file is kept.
pub const TEST_REPORT_LINES: usize = 1_000_000;

/// Frames of one stack that are kept as evidence. Only the innermost tell one bug from another; the log has the rest.
pub const FRAMES: usize = 32;

/// Lines of evidence for one failure.
pub const EVIDENCE_LINES: usize = 40;

/// Characters in a line of evidence, a message or a value.
pub const EVIDENCE_CHARS: usize = 600;

/// Different failures listed for one log. Past it, the lowest ranked, and later ones that rank no higher, are left out.
pub const FAILURES: usize = 10_000;

/// Different tolerated errors listed for one log.
pub const TOLERATED: usize = 100;

/// Occurrences, copies of one occurrence, and tests listed for one failure.
pub const OCCURRENCES: usize = 10_000;

/// Occurrences of one failure whose fingerprints from the first release are kept. Each takes several keys to make.
pub const ALIASED_OCCURRENCES: usize = 200;

/// Steps listed for one log.
pub const STEPS: usize = 20_000;

/// Lines of a log so short that it tells of one thing.
pub const PASTE_LINES: u64 = 60;

/// Characters in a headline. GitHub cuts an issue's title at 256.
pub const HEADLINE_CHARS: usize = 200;

/// Scanned batches of lines that may wait for the detectors. Some take far longer than others, and the scan should not
/// stall on those.
pub const WAITING_BATCHES: usize = 8;

/// Bytes of those batches, as one of long lines is large.
pub const WAITING_BATCH_BYTES: usize = 48 << 20;

// The page

/// Bytes analysed between two looks at the clock: a few milliseconds' work.
pub const FEED_BYTES: usize = 256 * 1024;

/// Milliseconds that the worker computes before it lets the page's questions in: under one frame.
pub const WORKER_SLICE_MS: f64 = 12.0;

/// Milliseconds for which storing a log or its history leaves the processor to the page: enough to draw a report.
pub const STAND_BACK_MS: u32 = 60;

/// Milliseconds between two reports of a load's progress.
pub const PROGRESS_MS: u32 = 80;

/// Milliseconds, at least, between two reports on logs that are still loading.
pub const PUBLISH_MS: f64 = 200.0;

/// How many times as long as such a report took to make the next one waits, so that reports never slow a load.
pub const PUBLISH_REST: f64 = 15.0;

/// Encoded bytes above which the page takes a report in over several tasks.
pub const LARGE_EVENT_BYTES: usize = 200_000;

/// Workers that help with a large input. Past this, the one worker that scans the logs cannot feed them.
pub const HELPERS: usize = 3;

/// Bytes of input from which helpers save more time than starting one costs.
pub const HELPER_BYTES: u64 = 8 << 20;

/// Released, and no longer used.
#[doc(hidden)]
pub const HELPER_AFTER_MS: f64 = 300.0;
#[doc(hidden)]
pub const HELPER_QUEUE: usize = 3;

/// Lines that "This is the cause" reads. A cause is stated near the start of any longer selection.
pub const CHOSEN_CAUSE_LINES: u64 = 500;

/// Bytes of one input that are stored for a reload. A larger file is still on the user's disk.
pub const KEPT_BYTES: u64 = 64 * 1024 * 1024;

/// Bytes stored for a reload that the page waits for before it calls a report final: a few milliseconds' writing.
pub const KEPT_AT_ONCE_BYTES: u64 = 2 * 1024 * 1024;

/// Milliseconds for which a workspace can be resumed after its last use: a week, to outlast a long weekend.
pub const KEPT_MS: f64 = 7.0 * ORPHAN_MS;

/// Milliseconds until a visit erases stored files that no workspace names: a day. A tab of release 1 may own them.
pub const ORPHAN_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;

/// Workspaces that are stored at once. Opening one more forgets the oldest, unless its tab saves it again.
pub const KEPT_WORKSPACES: usize = 10;

/// Seconds without a byte after which the page names the host that it waits for.
pub const HOST_NAMED_SECONDS: u32 = 3;

/// Seconds that a team's list of known issues may take to load.
pub const LIST_WAIT_SECONDS: u32 = 15;

/// Bytes of a paste that may be a URL. Servers refuse longer ones.
pub const PASTED_ADDRESS_BYTES: usize = 16 * 1024;

/// Steps that Undo can take back. Each holds a copy of the workspace, and the files that it names.
pub const UNDO_STEPS: usize = 50;

/// Failures with one message from which they are rolled up into one row. Two are quicker to read than to open.
pub const ROLL_UP_GROUPS: usize = 3;

/// Words of an expected and an actual value that are compared, as the time grows with their square.
pub const DIFFERENCE_WORDS: usize = 2000;

/// Failures of one log that are listed above the chosen one. More get a column of their own.
pub const FEW_FAILURES: usize = 4;

/// Jobs that a row names. No more fit on its line.
pub const JOBS_NAMED: usize = 12;

/// Rows of the failure list that are drawn at a time, so that its length costs nothing.
pub const LIST_PAGE: usize = 50;

/// Tests that a failure names before the rest are folded.
pub const TESTS_SHOWN: usize = 3;

/// Occurrences that a failure lists before the rest are folded.
pub const OCCURRENCES_SHOWN: usize = 8;

/// Errors shown at once. More would push the report off the screen.
pub const ALERTS_SHOWN: usize = 5;

/// Milliseconds that a confirmation stays: time to read a sentence.
pub const TOAST_MS: u32 = 4000;

// Sources

/// Bytes at a file's start that settle its encoding, its line ends and its wrapper.
pub const SNIFF_BYTES: usize = 64 * 1024;

/// How long the page waits for that much of a download, before it goes by the lines that have come and shows them.
pub const SNIFF_MS: u32 = 2000;

/// Bytes of one JSON record that is unwrapped. Docker and Go split their output far below this.
pub const JSON_RECORD_BYTES: usize = 1024 * 1024;

/// Bytes of one record of a JSON array that is unwrapped. CircleCI puts a step's whole output into one.
pub const JSON_ARRAY_RECORD_BYTES: usize = 16 << 20;

/// Bytes that one archive or compressed file may expand to, at any ratio.
pub const EXPANSION_FREE_BYTES: u64 = 1 << 30;

/// How many times its packed size it may expand to beyond that. Real logs pack 10 to 100 times, bombs 1,000 and more.
pub const EXPANSION_RATIO: u64 = 500;

/// Bytes that it may expand to at most: many times the 1 GiB at which CI services cut a log.
pub const EXPANDED_BYTES: u64 = 64 << 30;

/// Layers of packing. A `.log.gz` in a `.tar.gz` in an artifact's zip has four.
pub const ARCHIVE_DEPTH: usize = 8;

/// Files in one archive and those inside it. A run of 256 jobs with 50 steps each has 13,000.
pub const ARCHIVE_MEMBERS: usize = 50_000;

/// Bytes of a zip that comes through a pipe or inside another archive, which must be held in memory.
pub const NESTED_ZIP_BYTES: u64 = 512 << 20;

/// Bytes of history that a zstd or xz file may need in memory. Natively that is the most that either tool can ask for,
/// and in a browser, where running out ends the worker, the most that their levels do.
pub const WINDOW_BYTES: u32 = if cfg!(target_arch = "wasm32") { 128 << 20 } else { 2 << 30 };

/// Jobs that one address loads; the rest are offered as links. A GitHub matrix has at most 256.
pub const JOBS_PER_ADDRESS: usize = 256;

/// Pages of one list that are read from an API, at 100 entries each where it lets us choose.
pub const API_PAGES: usize = 100;

/// Bytes of one reply of an API. The timeline of a very large Azure build has about a tenth of this.
pub const API_REPLY_BYTES: usize = 64 << 20;

/// Chunks of a download, each 2 MiB at most, that wait outside wasm memory to be analysed.
pub const DOWNLOAD_CHUNKS: usize = 256;

/// Times that a log is requested while its connection breaks before the first byte.
pub const DOWNLOAD_TRIES: usize = 4;

/// Seconds that a host may send nothing before its request is given up, so that the other jobs get their turn.
pub const SILENT_SECONDS: u32 = 30;

/// Related logs that the command names on standard error without loading them.
pub const OFFERS_SHOWN: usize = 5;

/// GitLab child pipelines that one pipeline leads on to.
pub const CHILD_PIPELINES: usize = 50;

/// Bytes at the start of a paste or a file that are searched for CI links. A GitHub comment has at most 64 KiB.
pub const THREAD_BYTES: usize = 4 << 20;

/// CI links that are taken from one log or thread. dotnet's report on a known issue lists 200.
pub const OFFERED_LINKS: usize = 500;

/// Skipped files that are listed by name in the page or on standard error. `--json` lists all.
pub const SKIPPED_SHOWN: usize = 100;

/// Logs that the command analyses at once, which bounds its memory on a machine with many cores.
pub const PARALLEL_LOGS: usize = 8;

// Viewer

/// Bytes between two entries of a log's line index. A 5 GB log needs 2.4 MB of them, and a line takes one short read.
pub const INDEX_STRIDE_BYTES: u64 = 32 * 1024;

/// Bytes read from a blob at a time. Larger reads are no faster, and leave the processor's cache.
pub const READ_CHUNK_BYTES: u32 = 1024 * 1024;

/// Bytes of decoded text that wait in wasm memory before the browser gets them as a blob.
pub const SPOOL_PART_BYTES: usize = 4 * 1024 * 1024;

/// Bytes of one line that are read back to draw it. Escapes and overwrites can make most of them invisible.
pub const LINE_READ_BYTES: u64 = 256 * 1024;

/// Bytes of one line that the list shows. Most compiler commands fit, and a screen of them is laid out in a frame.
pub const LINE_SHOWN_BYTES: usize = 4096;

/// Bytes of an opened line that show at once. Wrapping more would stall the page.
pub const LINE_PART_BYTES: u64 = 32 * 1024;

/// Changes of colour, and matches, that are drawn in one line. Each is an element.
pub const LINE_PIECES: usize = 200;

/// Bytes that can be copied at once. They pass through the page's memory, and few programs take a larger paste.
pub const COPY_BYTES: u64 = 32_000_000;

/// Bytes and lines that a search reads for one answer, between two of which it can be stopped.
pub const SCAN_STEP_BYTES: u64 = 16 * 1024 * 1024;
pub const SCAN_STEP_LINES: u64 = 150_000;

/// A longer line is searched in pieces, which overlap by more than any likely match.
pub const SEARCH_PIECE_BYTES: usize = 1024 * 1024;
pub const SEARCH_OVERLAP_BYTES: usize = 4096;

/// Bytes of a compiled pattern. A link brings its own filters, which must not exhaust memory.
pub const PATTERN_PROGRAM_BYTES: usize = 2 * 1024 * 1024;

/// Filters at once. Each is another pass over every line.
pub const FILTERS: usize = 32;

/// Lines of context around each line that a filter includes. With more, little is left to hide.
pub const CONTEXT_LINES: u32 = 999;

/// Lines that one click takes from an end of a gap.
pub const GAP_STEP_LINES: u64 = 10;

/// Timestamps that are sampled for a timeline, and about the most bars that it has.
pub const TIMELINE_SAMPLES: u64 = 64;

/// The height of the element that scrolls. Firefox allows 17.8 million pixels and Chromium 33.5, divided by the zoom.
pub const SCROLL_PIXELS: f64 = 4_000_000.0;

/// A scroll of less than this between two frames is a wheel's or a finger's, and moves the text by as much.
pub const SHORT_SCROLL_PIXELS: f64 = 2500.0;

/// Rows drawn beyond each edge of the screen, and rows fetched beyond those, so that scrolling shows no blanks.
pub const OVERSCAN_ROWS: u64 = 30;
pub const PREFETCH_ROWS: u64 = 100;

/// How long scrolling, or typing a search, must pause to count as ended.
pub const SCROLL_REST_MS: u32 = 200;
pub const TYPING_REST_MS: u32 = 120;

// Sharing

/// Characters that a link to one failure keeps within if it can: what chat programs and old mail clients pass on whole.
pub const LINK_SHORT_CHARS: usize = 2_000;

/// Characters in a link, unless the sender asks for more. Slack splits a longer message.
pub const LINK_CHARS: usize = 4_000;

/// Characters in a link with more context, which leaves most of a GitHub comment free.
pub const LINK_CONTEXT_CHARS: usize = 16_000;

/// Characters in a link with the whole log, which still fits a GitHub comment.
pub const LINK_WHOLE_CHARS: usize = 60_000;

/// Characters in the page's address, which every link starts with.
pub const LINK_BASE_CHARS: usize = 500;

/// Characters of one line or message in a link that cannot hold everything.
pub const LINK_TEXT_CHARS: usize = 1_000;

/// Bytes that a link may unpack to. Logs pack 10 to 100 times, so this is above what the longest link holds.
pub const LINK_DECODED_BYTES: usize = 8 << 20;

/// Bytes of memory that a link's lists may take once read.
pub const LINK_MEMORY_BYTES: usize = 16 << 20;

/// Characters in the sender's note, which must leave a link room for the failure.
pub const NOTE_CHARS: usize = 500;

/// Lines on each side of a failure that count as its context.
pub const SHARED_CONTEXT_LINES: u64 = 50;

/// Selected and context lines that are read for a link or an HTML report: more than the longest link holds.
pub const SHARED_LINES: u64 = 20_000;

/// Bytes and lines of logs that may go whole into a link or an HTML report. A browser lays out no more at once.
pub const SHARED_WHOLE_BYTES: u64 = 4 << 20;
pub const SHARED_WHOLE_LINES: u64 = 50_000;

/// Characters in an issue or a comment on GitHub, less room for a few words of one's own. A job summary takes more.
pub const COMMENT_CHARS: usize = 65_000;

/// Characters in the address of a filled-in issue. Servers refuse 8,192, and a login page escapes it once more.
pub const ISSUE_URL_CHARS: usize = 6_000;

/// Bytes of secrets of each kind that are followed from one line to others: 100,000 tokens. Past it, the sender is warned.
pub const LEARNT_BYTES: usize = 4 << 20;

/// Bytes on each side of an ellipsis in which a part of a secret is sought.
pub const CUT_SECRET_BYTES: usize = 1_024;

/// Random-looking values that the sender is warned of. A log with more is full of ids.
pub const SUSPECTS: usize = 20;

/// Different secrets that are listed for the sender. Those beyond are masked all the same.
pub const REMEMBERED_SECRETS: usize = 2_000;

/// Bytes of a log in one section of a saved file, which is what reading it holds at once.
pub const SAVED_SECTION_BYTES: usize = 4 << 20;

/// Bytes of the report in a saved file: 1,000 logs with 250 kB of evidence each.
pub const SAVED_REPORT_BYTES: usize = 256 << 20;

// Triage

/// Traits shown for a group. More are restatements of the first.
pub const GROUP_TRAITS: usize = 3;

/// Words in one trait from a job's name, as in `x86-64-linux-opencl`.
pub const TRAIT_WORDS: usize = 4;

/// Groups, from the best ranked, among which near matches are sought at each regrouping.
pub const NEAR_GROUPS: usize = 1_000;

/// Near matches suggested for one group.
pub const NEAR_MATCHES: usize = 3;

/// Failures that may share a frame, a place or a message before it stops being a sign of one bug.
pub const NEAR_CROWD: usize = 12;

/// Lines of each occurrence that are set side by side.
pub const COMPARED_LINES: usize = 200;

/// Characters of a line that are compared. Marking words takes quadratic time at worst.
pub const COMPARED_CHARS: usize = 1_000;

/// Failures of a log that the command holds against a baseline or known issues, so that a new one is not cut first.
pub const COMPARED_FAILURES: usize = 200_000;

/// Different lines remembered of a baseline, at 9 bytes each. Gigabytes of real logs have fewer.
pub const BASELINE_LINES: usize = 3_500_000;

/// Bytes of a file of known issues or an exported history, which are read whole.
pub const TRIAGE_FILE_BYTES: usize = 128 << 20;

/// Bytes at the start of a log in which a thread's own rule is sought. GitHub cuts an issue's body at 64 kB.
pub const OWN_RULE_BYTES: usize = 256 << 10;

/// Bytes of one line that are held for rules to read, across chunks.
pub const RULE_LINE_BYTES: usize = 16 << 20;

/// Hits of one step of a rule that are kept for a log: half from its start, half from its end.
pub const RULE_HITS: usize = 500;

/// Characters shown of a line that a rule matched.
pub const MATCHED_CHARS: usize = 400;

/// Depth of subtractions in a pattern's class, and of JSON inside JSON's strings. Both are read recursively.
pub const RULE_NESTING: usize = 4;

/// Memory for the one pattern that stands for all rules. Past it, each rule reads each line, which is only slower.
pub const RULES_GATE_BYTES: usize = 16 << 20;

/// Steps of rules that one pattern stands for. With more, its automaton may outgrow its cache.
pub const RULES_GATE_STEPS: usize = 32;

/// Bytes of a line that a drafted rule quotes. Long lines end in values that vary.
pub const DRAFT_CHARS: usize = 200;

/// Lines of a log that dotnet's service reads, roughly. A rule that matches further down gets a warning.
pub const DOTNET_LINES: u64 = 100_000;

/// Logs in the history, which is grouped in memory. The first added are forgotten first.
pub const HISTORY_LOGS: usize = 10_000;

/// Bytes of logs that are read for their secrets before the page hears what the history says of them. Larger ones are stored later.
pub const HISTORY_AWAITED_BYTES: u64 = 16 << 20;

/// Failures remembered of one log, from the best ranked.
pub const HISTORY_FAILURES: usize = 50;

/// Lines of evidence, and names of tests, remembered of one failure.
pub const HISTORY_LINES: usize = 12;

/// Characters remembered of a line or a message.
pub const HISTORY_CHARS: usize = 1_000;

/// Steps remembered of a passing log, to tell whether it ran the step in which another failed.
pub const HISTORY_STEPS: usize = 100;

/// Pieces of evidence shown that a failure is flaky.
pub const FLAKE_PROOFS: usize = 3;

/// How long to wait for the browser's storage to open. Some never answer, and a report must not wait on them.
pub const STORAGE_WAIT_MS: u32 = 3_000;

/// Merges and splits that the browser remembers. Each is applied at every regrouping.
pub const CHOICES: usize = 1_000;

/// Rows in a list of remembered failures, or of a rule's matches. The rest are counted.
pub const TRIAGE_ROWS: usize = 100;

// A team's own rules

/// Bytes of one file of rules. The largest published problem matchers take a few thousand.
pub const TOOL_RULE_BYTES: usize = 1 << 20;

/// Bytes of one compiled expression, which bound the time that it takes for each character.
pub const EXPRESSION_BYTES: usize = 512 << 10;

/// Steps back that an expression with a lookaround or a backreference may take on one line: under a millisecond.
pub const EXPRESSION_STEPS: usize = 50_000;

/// Lines on which an expression may run out of steps before it is switched off.
pub const EXPRESSION_OVERRUNS: u32 = 100;

/// Selected lines that a rule is drafted from.
pub const TAUGHT_LINES: u64 = 20;

/// Lines on either side of the selection on which a rule is previewed.
pub const PREVIEWED_LINES: u64 = 2000;

/// Failures, and changed lines, that a rule's preview lists.
pub const PREVIEW_ROWS: usize = 8;

// A tracker's issues

/// Issues that are named as holding one failure. The open ones and the oldest come first.
pub const DUPLICATES: usize = 50;

/// Pages of a hundred issues or comments that one load fetches. The next load goes on from there.
pub const ISSUE_PAGES: usize = 1000;

/// Failures that are kept of one log in an issue.
pub const ISSUE_FAILURES: usize = 20;

/// Sets of issues that hold one failure, listed in the page.
pub const DUPLICATE_SETS: usize = 200;

// Many runs

/// Bars in the chart of a failure over time. With more runs, a bar stands for several.
pub const TREND_BARS: usize = 30;

/// Failures that are followed over time, the costliest first.
pub const TRENDS: usize = 200;

/// Runs that it takes to tell a rise from chance.
pub const TREND_RUNS: usize = 4;

// For other tools

/// The fewest characters of a brief, in which a headline's start still fits.
pub const BRIEF_LEAST_CHARS: usize = 40;

/// Characters of the brief that the page copies: about a thousand tokens of a language model.
pub const BRIEF_CHARS: usize = 4000;

/// GitHub shows ten error annotations of a step, and drops the rest.
pub const ANNOTATIONS: usize = 10;

/// Milliseconds that the first log waits for the site's own `team.json` and the rules that it names.
pub const TEAM_FILE_WAIT_MS: u32 = 3000;
