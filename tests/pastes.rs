//! What people paste: fragments, issues, crash reports and records. Each input was written to its tool's format.

use faultline::engine::analyze;
use faultline::report::{Failure, Fault, Kind};

fn failures(text: &str) -> Vec<Failure> {
    analyze("", text.as_bytes()).failures
}

/// Each text has one failure, of that kind and with that headline.
fn assert_titles(cases: &[(&str, Kind, &str)]) {
    let wrong = cases.iter().filter_map(|&(text, kind, headline)| {
        let found: Vec<_> = failures(text).into_iter().map(|failure| (failure.kind, failure.headline)).collect();
        (found != [(kind, headline.to_owned())]).then(|| format!("wanted {kind:?} {headline}\n   got {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn fingerprint(text: &str) -> String {
    failures(text).first().unwrap_or_else(|| panic!("nothing found in {text}")).fingerprint.clone()
}

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"till.py\", line 8, in total\n    return prices[name]\nKeyError: 'rice'\n";
const ITS_TITLE: &str = "KeyError: 'rice', in total";

#[test]
fn a_paste_is_a_complaint() {
    assert_titles(&[
        (
            "It stops here:\n\n```\nweighing the rice\nthe scale gave up halfway\n```\n",
            Kind::Unknown,
            "the scale gave up halfway",
        ),
        ("shelf 3 is missing a label\n", Kind::Unknown, "shelf 3 is missing a label"),
        ("### Log\n\n````sh\nError: no room\n\n### Version\n\n1.4\n", Kind::Unknown, "Error: no room"),
        (
            "$ till open\nCould not find gem 'drawer'\n\n```\n1.4.0\n```\n",
            Kind::Dependency,
            "Could not find gem 'drawer'",
        ),
        ("I get this:\n\n`Error: the drawer is jammed`\n\nAny idea?\n", Kind::Unknown, "Error: the drawer is jammed"),
        (
            "TypeError: no price for rice    at priceOf (/src/cart.js:4:23)    at total (/src/cart.js:8:16)    at open (/src/till.js:2:1)\n",
            Kind::Exception,
            "TypeError: no price for rice, in priceOf",
        ),
        (&TRACEBACK[TRACEBACK.find("  File").unwrap()..], Kind::Exception, ITS_TITLE),
    ]);
}

#[test]
fn healthy_output_is_no_complaint() {
    for text in [
        "$ git log --oneline\n1a2b3c4 Mend the segfault in the till\n5d6e7f8 Stop failing on rice\n",
        "level=info msg=\"no error so far\" failed=0\nlevel=info msg=\"retry on failure is on\"\n",
        "checking the error pages\n3 pages are missing a title, which is allowed\nBuild completed in 2s\n",
        "NAME    READY   STATUS\ntill-1  1/1     Running\n",
    ] {
        assert_eq!(failures(text), [], "{text}");
    }
}

#[test]
fn prose_never_wins_over_the_output() {
    let issue = "# Fatal error: the till crashes\n\nIt fails with an error and I cannot tell why.\n\n- [x] This is a crash\n\n\
                 <details>\n\n```\nreading prices.csv\nrow 3: a price must be a number\n```\n\n</details>\n\nError: I expected no failure.\n";
    assert_titles(&[(issue, Kind::Unknown, "row 3: a price must be a number")]);
}

#[test]
fn crash_reports_are_read() {
    assert_titles(&[
        (
            "[  12.100001] BUG: kernel NULL pointer dereference, address: 0000000000000008\n[  12.100002] RIP: 0010:drawer_open+0x3c/0x120 [till]\n\
             [  12.100003] Call Trace:\n[  12.100004]  ? __die+0x24/0x80\n[  12.100005]  till_probe+0x61/0xd0 [till]\n\
             [  12.100006] ---[ end trace 0000000000000000 ]---\n[  12.100007] Kernel panic - not syncing: Fatal exception\n",
            Kind::Crash,
            "Kernel oops: kernel NULL pointer dereference in drawer_open",
        ),
        (
            "BUG: KASAN: slab-out-of-bounds in shelf_count+0x21/0x90\nCall Trace:\n dump_stack_lvl+0x11/0x1f\n kasan_report+0xd9/0x110\n shelf_count+0x21/0x90\n",
            Kind::Crash,
            "KASAN: slab-out-of-bounds in shelf_count",
        ),
        (
            "WARNING: CPU: 0 PID: 7 at drivers/till/drawer.c:61 drawer_close+0x1f/0x24 [till]\n",
            Kind::Crash,
            "Kernel WARNING in drawer_close",
        ),
        (
            "Exception Type:  EXC_BAD_ACCESS (SIGSEGV)\n\nThread 0:\n0   Till  0x0000000100003000 idle() + 4\n\n\
             Thread 2 Crashed:\n0   Till  \t0x0000000100003f10 Cart::total() const + 16\n",
            Kind::Crash,
            "EXC_BAD_ACCESS (SIGSEGV) in Cart::total",
        ),
        (
            "{\n  \"exception\" : {\"type\":\"EXC_CRASH\",\"signal\":\"SIGABRT\"},\n  \"threads\" : [{\"triggered\":true,\"frames\":[{\"symbol\":\"abort\"},{\"symbol\":\"drawer_open\"}]}]\n}\n",
            Kind::Crash,
            "EXC_CRASH (SIGABRT) in drawer_open",
        ),
        (
            "*** Terminating app due to uncaught exception 'NSRangeException', reason: 'index 3 beyond bounds'\n*** First throw call stack:\n(\n\
             \t0   CoreFoundation  0x00000001804ae0f8 __exceptionPreprocess + 172\n\t1   Till  0x0000000102b1c5e4 -[Cart priceAt:] + 212\n)\n",
            Kind::Exception,
            "NSRangeException: index 3 beyond bounds, in -[Cart priceAt:]",
        ),
        (
            "signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------\nAbort message: 'no price'\nbacktrace:\n\
             \x20 #00 pc 0004c1f8  /system/lib64/libc.so (abort+164)\n  #01 pc 0004a7b4  /data/app/libtill.so (Cart::total()+180)\n",
            Kind::Crash,
            "SIGABRT: no price, in Cart::total",
        ),
        (
            "E/ActivityManager( 412): ANR in example.shop\nE/ActivityManager( 412): Reason: Input dispatching timed out (no focus)\n",
            Kind::Timeout,
            "ANR: example.shop is not responding: Input dispatching timed out",
        ),
        (
            "Faulting application name: till.exe, version: 1.2\nFaulting module name: drawer.dll, version: 3.1\nException code: 0xc0000005\n",
            Kind::Crash,
            "Access violation (0xc0000005): till.exe faulted in drawer.dll",
        ),
        (
            "Guru Meditation Error: Core  1 panic'ed (LoadProhibited). Exception was unhandled.\n\nRebooting...\n",
            Kind::Crash,
            "Guru Meditation Error (LoadProhibited)",
        ),
        (
            "<err> os: ***** BUS FAULT *****\n<err> os:   Precise data bus error\n<err> os: >>> ZEPHYR FATAL ERROR 0: CPU exception on CPU 0\n",
            Kind::Crash,
            "BUS FAULT: Precise data bus error; CPU exception",
        ),
        (
            "cart.js:4 Uncaught TypeError: item is undefined\npriceOf @ cart.js:4\ntotal @ cart.js:8\n",
            Kind::Exception,
            "TypeError: item is undefined, in priceOf",
        ),
        (
            "══╡ EXCEPTION CAUGHT BY WIDGETS LIBRARY ╞══\nThe following RangeError was thrown building Till(dirty):\nno such shelf\n\n\
             #0      List.first (dart:core/list.dart:3:1)\n#1      Till.build (package:shop/till.dart:54:31)\n════\n",
            Kind::Exception,
            "RangeError: no such shelf, in Till.build",
        ),
        (
            "• [FAILED] [0.031 seconds]\nCart [It] adds prices\n/src/cart_test.go:20\n\n  [FAILED] Expected\n      <int>: 351\n  to equal\n      <int>: 350\n\
             \x20 In [It] at: /src/cart_test.go:21 @ 01/02/26 03:04:05.6\n------------------------------\nFAIL! -- 0 Passed | 1 Failed\n--- FAIL: TestCart (0.03s)\n",
            Kind::Test,
            "Cart adds prices: Expected <int>: 351 to equal <int>: 350",
        ),
        (
            "the shelf ran away\n  Till.Open () (at Assets/Till.cs:47)\n  Till.Update () (at Assets/Till.cs:29)\n",
            Kind::Exception,
            "the shelf ran away, in Till.Open",
        ),
    ]);
}

#[test]
fn any_prefix_is_peeled() {
    for prefix in [
        "04-18 09:12:40.317  8841  8841 E Shop: ",
        "Mar  4 06:30:02 web2 till[304]: ",
        "2026-01-02T03:04:05+0100 web2 till[304]: ",
        "[pod/till-5c8/server] ",
        "[rank3]: ",
        "[  +41 ms] ",
        "[](https://ci.example/job/2#step:5:13)",
        "npm error ",
        ">",
        "lane/7 :: +00:01.204 >> ",
        "shop-web:dev: ",
    ] {
        let text: String = TRACEBACK.lines().map(|line| format!("{prefix}{line}\n")).collect();
        assert_titles(&[(&text, Kind::Exception, ITS_TITLE)]);
        assert_eq!(fingerprint(&text), fingerprint(TRACEBACK), "{prefix}");
    }
}

#[test]
fn a_records_level_and_message_are_its_meaning() {
    let refused = "opening the till: connection refused";
    assert_titles(&[
        (
            "ts=1 level=info msg=up on_error=stop\nts=2 level=error pool=4 msg=\"opening the till\" err=\"connection refused\"\n",
            Kind::Infrastructure,
            refused,
        ),
        (
            "{\"level\":\"error\",\"id\":7,\"msg\":\"opening the till\",\"error\":\"connection refused\",\"cut\":\"he\n",
            Kind::Infrastructure,
            refused,
        ),
        (
            "2026-01-02 03:04:05.6 ERROR [main] shop.Till - opening the till: connection refused\n",
            Kind::Infrastructure,
            refused,
        ),
        (
            "{\"@mt\":\"Request failed\",\"@l\":\"Error\",\"@x\":\"System.FormatException: no price\\n   at Shop.Cart.Parse(String row) in /src/Cart.cs:line 4\"}\n",
            Kind::Exception,
            "FormatException: no price, in Cart.Parse",
        ),
    ]);
}

#[test]
fn the_cause_beats_its_wrapper() {
    let chain =
        format!("Error: {}mkdir /var/till: no space left on device\n", "failed to prepare the next step: ".repeat(12));
    let failure = &failures(&chain)[0];
    assert!(
        failure.headline.starts_with("Error: failed to prepare")
            && failure.headline.ends_with("no space left on device")
    );
    assert_eq!((failure.fault, failure.advice.as_deref()), (Some(Fault::Disk), Some(Fault::Disk.advice())));

    let passed_on = "Command 'weigh' returned non-zero exit status 1";
    assert_titles(&[
        ("the scale is not supported\nError: the weighing failed!\n", Kind::Unknown, "the scale is not supported"),
        (
            "error: failed to open the till\n\nCaused by:\n  0: no drawer\n  1: the key is bent\n",
            Kind::Infrastructure,
            "error: failed to open the till: the key is bent",
        ),
        (
            &TRACEBACK.replace("KeyError: 'rice'", &format!("ScaleError: {passed_on}")),
            Kind::Exception,
            &format!("ScaleError: {passed_on}, in total"),
        ),
        (
            "Installing the till\nError: retrying is not possible\nInstalling the rest\n",
            Kind::Unknown,
            "Error: retrying is not possible",
        ),
        ("❌ upload failed: 403 Forbidden\n", Kind::Infrastructure, "upload failed: 403 Forbidden"),
    ]);
}

#[test]
fn a_failed_branch_and_a_failed_job_beat_what_they_stopped() {
    let noise = "still serving\n".repeat(400);
    let parallel = format!(
        "[Pipeline] {{ (Test)\n[Pipeline] {{ (Branch: till)\nthe drawer is missing\nFailed in branch till\n{noise}Finished: FAILURE\n"
    );
    assert_eq!(failures(&parallel)[0].headline, "the drawer is missing");

    let job = |end: &str| format!("##[group]Run ./check\n##[endgroup]\n{end}\nCleaning up orphan processes\n");
    let jobs = job("##[error]The operation was canceled.")
        + &job("error: no drawer\n##[error]Process completed with exit code 1.");
    assert_eq!(failures(&jobs)[0].headline, "error: no drawer");
}

#[test]
fn keys_keep_what_tells_bugs_apart() {
    for (text, one, other) in [
        ("Failed to compile.\n\n./app/page.tsx:6:27\nType error: Property '%' does not exist.\n", "price", "label"),
        (
            "npm error code E404\nnpm error 404 Not Found\nnpm error 404  '%/core@^2' is not in this registry.\n",
            "@shop",
            "@till",
        ),
        (
            "npm error code ERESOLVE\nnpm error ERESOLVE no tree\nnpm error Could not resolve dependency:\nnpm error peer a@1 from %@2\n",
            "till",
            "cart",
        ),
        ("thread 'main' panicked at src/till.rs:9:%:\n\n", "5", "13"),
        (
            "│ Error: Provider produced inconsistent result after apply\n│ \n│ When applying changes to %.main, it\n",
            "dns_zone",
            "db_user",
        ),
        ("Unhandled exception:\nNull check failed\n#0      %.total (package:shop/till.dart:3:4)\n", "Cart", "Till"),
        ("./ci.sh: line 7: 18220 Segmentation fault      (core dumped) % in.dat\n", "weigh", "label"),
        (
            "* What went wrong:\nExecution failed for task ':%:run'.\n> Process 'java' finished with non-zero exit value 1\n",
            "till",
            "cart",
        ),
        (
            "java.lang.IllegalStateException: no\n\tat com.google.common.base.Joiner.join(Joiner.java:3)\n\tat shop.%.sum(A.java:4)\n",
            "Cart",
            "Till",
        ),
        ("opening the %\nError: failed\n\nIt says no more, and I am lost.\n", "till", "cart"),
    ] {
        assert_ne!(fingerprint(&text.replace('%', one)), fingerprint(&text.replace('%', other)), "{text}");
    }
}

#[test]
fn keys_drop_what_is_incidental() {
    let inherited = |class: &str| {
        format!(
            "1) sorts(shop.{class})\njava.lang.AssertionError: expected:<1> but was:<2>\n\tat shop.BaseShelfTest.sorts(BaseShelfTest.java:9)\n"
        )
    };
    for (one, other) in [
        ("g++-13: error: unknown option '-fx'\n", "cc1plus: error: unknown option '-fx'\n"),
        ("till[4182]: fatal: no drawer\n", "till[290771]: fatal: no drawer\n"),
        ("Error: no answer in 1 second\n", "Error: no answer in 2.5 minutes\n"),
        ("Error: cannot enter /home/ada\n", "Error: cannot enter /Users/grace\n"),
        (
            "--- FAIL: TestSum/#01 (0.0s)\n    sum_test.go:3: got 1, want 2\n",
            "--- FAIL: TestSum/#02 (0.0s)\n    sum_test.go:3: got 3, want 4\n",
        ),
        (&inherited("TopShelfTest"), &inherited("LowShelfTest")),
        (&TRACEBACK.replace("Traceback", "Tr\x1b[1maceback").replace("KeyError", "KeyEr\x1b[0mror"), TRACEBACK),
    ] {
        assert_eq!(fingerprint(one), fingerprint(other), "{one}");
    }
}

#[test]
fn an_annotation_or_an_indented_quotation_is_a_copy() {
    let error = "src/cart.c:3:5: error: the total is undeclared here\n";
    let annotated =
        format!("{error}##[error]the total is undeclared here\n\n\n##[error]Process completed with exit code 1.\n");
    let quoted: String = TRACEBACK.lines().map(|line| format!(">     {line}\n")).collect();
    for text in [annotated, format!("{TRACEBACK}\nOn Monday you wrote:\n{quoted}")] {
        let found = failures(&text);
        assert_eq!((found.len(), found[0].occurrences.len()), (1, 1), "{text}");
    }
}

#[test]
fn a_step_with_no_name_gets_none_and_a_plain_pytest_run_gets_its_command() {
    let failure = &failures("Error: no room\n##[error]Process completed with exit code 1.\n")[0];
    assert_eq!(failure.step, None);
    let run = "____ test_total[it's] ____\n\n>       assert total() == 4\nE       assert 3 == 4\n\nt.py:2: AssertionError\n\
               ==== short test summary info ====\nFAILED t.py::test_total[it's] - assert 3 == 4\n";
    assert_eq!(failures(run)[0].command.as_deref(), Some(r"pytest 't.py::test_total[it'\''s]'"));
}

#[test]
fn an_error_that_ends_a_paste_is_kept_beside_a_trace_that_the_job_outlived() {
    let found = failures(&format!("{TRACEBACK}weighing the rice\nerror: the schema has no table named tills\n"));
    assert_eq!(found.iter().map(|failure| failure.line).collect::<Vec<_>>(), [4, 6]);
    assert_eq!(failures(&format!("{TRACEBACK}cleaning up\nerror: command failed\n")).len(), 1);
}

#[test]
fn a_message_whose_first_line_says_nothing_goes_on_below() {
    let python = |error: &str| {
        format!("Traceback (most recent call last):\n  File \"till.py\", line 8, in total\n    check(cart)\n{error}\n")
    };
    assert_titles(&[
        (
            &python("pydantic_core.ValidationError: 1 validation error for Pot\nheat\n  Field required [type=missing]"),
            Kind::Exception,
            "ValidationError: 1 validation error for Pot: heat: Field required, in total",
        ),
        (
            &python("AssertionError: \nArrays are not equal\n"),
            Kind::Assertion,
            "AssertionError: Arrays are not equal, in total",
        ),
        (
            "ZodError: [\n  {\n    \"code\": \"invalid_type\",\n    \"message\": \"Required\"\n  }\n]\n    at total (/shop/till.js:1:52)\n",
            Kind::Exception,
            "ZodError: Required, in total",
        ),
    ]);
}

#[test]
fn a_tool_that_rejects_the_source_gives_a_build_failure() {
    assert_titles(&[
        (
            "a.y:2.4-8: error: symbol ‘lid’ has no rules\n    2 | a: lid;\n      |    ^~~\n",
            Kind::Build,
            "a.y:2.4-8: error: symbol ‘lid’ has no rules",
        ),
        (
            "Error: Undefined variable.\n  ╷\n1 │ a{color:$glaze}\n  │         ^^^^^^\n  ╵\n",
            Kind::Build,
            "Error: Undefined variable.",
        ),
        (
            "ERROR in ./src/a.js 1:0-26\nModule not found: Error: Can't resolve './lid' in '/shop/src'\n",
            Kind::Build,
            "Can't resolve './lid', in a.js",
        ),
        (
            "SyntaxError: Missing semicolon. (1:11)\n    at constructor (/shop/node_modules/@babel/parser/lib/index.js:369:19)\n",
            Kind::Build,
            "SyntaxError: Missing semicolon. (1:11), in constructor",
        ),
    ]);
}

#[test]
fn source_and_hoped_for_output_lose_to_the_real_output() {
    let real = "```\nError: the drawer is jammed\n```\n\n";
    let title = "Error: the drawer is jammed";
    assert_titles(&[
        (&format!("```lua\nerror(\"ERROR: no such file or directory\")\n```\n\n{real}"), Kind::Unknown, title),
        (&format!("{real}### Expected behavior\n\n```\nError: the key is not valid\n```\n"), Kind::Unknown, title),
        ("```python\nError: the drawer is jammed\n```\n", Kind::Unknown, title),
    ]);
}

#[test]
fn a_heading_takes_its_reason_from_below() {
    assert_titles(&[
        (
            "Resolving dependencies...\n\n[SolverProblemError]\nBecause till depends on scale (2.0) which needs dial (<1), dial is required.\n",
            Kind::Dependency,
            "SolverProblemError: Because till depends on scale (2.0) which needs dial (<1), dial is required.",
        ),
        (
            "Solving environment: failed\n\nResolvePackageNotFound:\n  - scale==1.9\n",
            Kind::Dependency,
            "ResolvePackageNotFound: scale==1.9",
        ),
        (
            "cabal: Could not resolve dependencies:\ntrying: till-1.0 (user goal)\nrejecting: scale-2.0 (conflict: till => scale<2)\n",
            Kind::Dependency,
            "cabal: Could not resolve dependencies: rejecting: scale-2.0 (conflict: till => scale<2)",
        ),
        (
            "Error:Execution failed for task ':till:merge'.\n> Two files are both called price.xml\n",
            Kind::Build,
            "Two files are both called price.xml",
        ),
        (
            "Execution error (ArithmeticException) at shop.till/share (till.clj:4).\nDivide by zero\n",
            Kind::Exception,
            "ArithmeticException: Divide by zero, in share",
        ),
        (
            "Syntax error compiling at (shop/till.clj:4:3).\nUnable to resolve symbol: price in this context\n",
            Kind::Build,
            "Unable to resolve symbol: price in this context, in till.clj",
        ),
        (
            "  × Failed to build `test-till`\n  ╰─▶ Call to `backend.build` failed (exit code: 1)\n\n      Error: Expected a module at `till`\n",
            Kind::Build,
            "Error: Expected a module at `till`",
        ),
    ]);
}

#[test]
fn local_times_loggers_and_bars_are_peeled() {
    for prefix in [
        "1/31/2026 9:44:06 PM ",
        "31.01.2026 21:44:06 ",
        "31-Jan-2026 21:44:06.512 ",
        "9:44:06 PM: ",
        "10:44:06 PM: ",
        "21:44:06.512 [ERROR] [org.gradle.api.Task] ",
        "| ",
    ] {
        let text: String = TRACEBACK.lines().map(|line| format!("{prefix}{line}\n")).collect();
        assert_titles(&[(&text, Kind::Exception, ITS_TITLE)]);
    }
}

#[test]
fn a_check_is_read_without_the_result_around_it() {
    assert_titles(&[
        (
            "=== RUN   TestTotal\n    till_test.go:9: \n        \tError Trace:\ttill_test.go:9\n        \tError:      \tShould be true\n",
            Kind::Test,
            "TestTotal: Should be true",
        ),
        (
            "  1) Till adds up\n     Got 0 failures and 2 other errors:\n\n     1.1) Failure/Error: till.total\n\n          KeyError:\n            key not found\n",
            Kind::Exception,
            "KeyError: key not found",
        ),
        (
            "till.nim(14, 1) Error: undeclared identifier: 'price'\n",
            Kind::Build,
            "undeclared identifier: 'price', in till.nim",
        ),
    ]);
}

#[test]
fn what_could_not_be_done_gives_way_to_why() {
    assert_titles(&[
        (
            "[ERROR] Failed to open the plugin \"scale\"\n[ERROR] scale.so: undefined symbol weigh\n",
            Kind::Build,
            "scale.so: undefined symbol weigh",
        ),
        (
            "Could not execute process `weigh`\n\nCaused by:\n  permission denied\n",
            Kind::Infrastructure,
            "Could not execute process `weigh`: permission denied",
        ),
        (
            "Error detected while processing till.vim:\nline   30:\nE128: Function name must start with a capital: total\n",
            Kind::Unknown,
            "E128: Function name must start with a capital: total",
        ),
        (
            "Error: P3009\n\na migration broke off earlier\n",
            Kind::Unknown,
            "Error: P3009 a migration broke off earlier",
        ),
        ("rake aborted!\nlid.png isn't glazed\n  (in shelf.css)\n", Kind::Unknown, "lid.png isn't glazed"),
        (
            "ERROR: shelf 3 must have a label\nError: Shelf build failed\n    at build (/shop/shelf.js:4:2)\n    at run (/shop/run.js:1:1)\n",
            Kind::Unknown,
            "ERROR: shelf 3 must have a label",
        ),
        (
            "Gtk:ERROR:icon.c:495:ensure_icon: assertion failed (error == NULL): no icon (quark, 3)\nAborted (core dumped)\n",
            Kind::Assertion,
            "Assertion failed: (error == NULL): no icon (quark, 3), in ensure_icon",
        ),
    ]);
}

#[test]
fn a_title_has_no_litter_and_no_broken_sentence() {
    let title = "Error: no room on the shelf";
    for text in ["1:M 02 Jan 2026 03:04:05.678 # TITLE", "Fri Jan  2 03:04:05 2026 TITLE", "**TITLE**", "!! TITLE"] {
        let text = format!("```\n{}\n```\n", text.replace("TITLE", title));
        assert_titles(&[(&text, Kind::Unknown, title)]);
    }
    assert_titles(&[
        ("Error: no room on the\nshelf\n", Kind::Unknown, title),
        (
            "~~~text\nError: no room on the shelf\n~~~\n\nIt should not say that the shelf is invalid.\n",
            Kind::Unknown,
            title,
        ),
        (
            "till.go:5:2: example.org/prices@v1.2.0: Get \"https://example.org/prices.zip\": connection reset by peer\n",
            Kind::Infrastructure,
            "example.org/prices@v1.2.0: Get \"https://example.org/prices.zip\": connection reset by peer, in till.go",
        ),
        ("/tmp/step8231.sh: line 3: weigh: command not found\n", Kind::Infrastructure, "weigh: command not found"),
    ]);
}

#[test]
fn output_that_someone_complains_of_always_gives_a_guess() {
    let retries = "```\nbacking up\nload returned error, retrying in 1s: the key is gone\n```\n";
    assert_titles(&[(
        &format!("My backup fails:\n\n{retries}"),
        Kind::Unknown,
        "load returned error, retrying in 1s: the key is gone",
    )]);
    assert_eq!(failures("The till crashes for me:\n\n```\nnothing to sell\nshutdown complete\n```\n").len(), 1);
    assert_eq!(failures("Error: the file should contain \"1 example, 0 failures\"\n").len(), 1);
}

#[test]
fn a_wrapper_shows_the_error_inside_it() {
    assert_titles(&[
        (
            "Error: Command failed: weigh rice\nweigh: /dev/scale: Permission denied\n\n    at ChildProcess.exithandler (node:child_process:422:12)\n",
            Kind::Infrastructure,
            "weigh: /dev/scale: Permission denied",
        ),
        (
            "thread 'main' panicked at src/till.rs:7:9:\ncalled `Result::unwrap()` on an `Err` value: no till\n\nCaused by:\n    0: no drawer\n    1: the key is bent\n",
            Kind::Crash,
            "panic: called `Result::unwrap()` on an `Err` value: no till: the key is bent, in till.rs",
        ),
        (
            "fatal: [till1]: FAILED! => {\"msg\": \"'price' is undefined\\n\\nThe error appears to be in 'a.yml': line 7\\n\\nThe offending line appears to be:\\n\\n- name: x\\n  ^ here\\n\"}\n",
            Kind::Unknown,
            "'price' is undefined",
        ),
        (
            "A problem occurred evaluating project ':till'.\n> No shelf is called tea\n",
            Kind::Build,
            "No shelf is called tea",
        ),
        (
            "Error executing lua: till.lua:7: attempt to index field 'tea'\n (a nil value)\nstack traceback:\n\ttill.lua:7: in function 'total'\n",
            Kind::Exception,
            "attempt to index field 'tea', in total",
        ),
    ]);
}

#[test]
fn a_summary_excuses_nothing_in_another_code_block() {
    let text = "One run:\n\n```\nError: the drawer is jammed\n```\n\nAnother:\n\n```\nFinished with 0 failures in 2 s\nreport:\n```\n";
    assert_titles(&[(text, Kind::Unknown, "Error: the drawer is jammed")]);
}

#[test]
fn an_error_that_was_survived_loses_to_the_one_that_was_not() {
    assert_titles(&[
        (
            "rm: lid.o: No such file or directory\nmake: [clean] Error 1 (ignored)\nld: can't open the output file\nmake: *** [till] Error 1\n",
            Kind::Build,
            "ld: can't open the output file",
        ),
        (
            "[ERROR] session not found\n[INFO] someone logged in\n[FATAL] lookup db: no such host\n",
            Kind::Infrastructure,
            "lookup db: no such host",
        ),
        (
            "INFO:shop.till:a challenge failed\nERROR:shop.till:cannot create /etc/shop/keys/till: Permission denied\n",
            Kind::Infrastructure,
            "cannot create /etc/shop/keys/till: Permission denied",
        ),
    ]);
}

#[test]
fn a_message_is_read_across_its_rows() {
    let message = format!("Error: {}is full", "the shelf ".repeat(17));
    let rows: Vec<_> = message.as_bytes().chunks(79).map(String::from_utf8_lossy).collect();
    assert_titles(&[
        (&rows.join("\n"), Kind::Unknown, &message),
        ("Till.hs:12:4:\n    Ambiguous occurrence ‘total’\n", Kind::Build, "Ambiguous occurrence ‘total’, in Till.hs"),
        (
            "=ERROR REPORT==== 2-Jan-2026::03:04:05 ===\nload.c(594): Error loading module till:\n  it is too old\n",
            Kind::Build,
            "load.c(594): Error loading module till: it is too old",
        ),
        (
            "RuntimeError: the migration was cancelled:\n\nno such shelf\nlib/till.rb:4:in `up'\n",
            Kind::Exception,
            "RuntimeError: the migration was cancelled: no such shelf, in up",
        ),
    ]);
}

#[test]
fn an_error_is_found_below_an_empty_line_and_inside_a_sentence() {
    assert_titles(&[
        (
            "thread 'main' panicked at src/lib.rs:9:5:\n\nfailed to execute the kiln\n\nnote: run with `RUST_BACKTRACE=1`\n",
            Kind::Crash,
            "panic: failed to execute the kiln, in lib.rs",
        ),
        (
            "I am getting the error: Unable to open the lid\n\nIs a hinge missing?\n",
            Kind::Infrastructure,
            "Unable to open the lid",
        ),
    ]);
}

#[test]
fn what_the_first_release_guessed_still_answers_to_its_fingerprint() {
    for (text, stored) in [
        ("Guru Meditation Error: Core  0 panic'ed (LoadProhibited). Exception was unhandled.\n", "1-db6e70ad84a7c73f"),
        ("Jan 02 03:04:05 web2 till[304]: Error: the drawer is jammed\n", "1-7791b9d4b6b8beb3"),
        ("✖ Price list generation failed.\n", "1-58eff29d55ff71e0"),
        ("Error: bad price on line 12:\ntea costs nothing\n", "1-afa7346a0c259652"),
        (
            "KeyError   Traceback (most recent call last)\nCell In[1], line 2\n----> 2 total()\n\nKeyError: 'rice'\n",
            "1-bd8acf6655e3c3ca",
        ),
    ] {
        assert!(failures(text)[0].answers_to(stored), "{text}");
    }
}
