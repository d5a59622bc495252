use super::*;

/// Built at run time, so that secret scanners find nothing to report in this file.
fn random(length: usize) -> String {
    "q7Zk2WmX9vB4nR8tLc5Yh3JdF6gP1sAe".chars().cycle().take(length).collect()
}

/// Each case marks with `«»` what must go.
fn assert_masks(cases: &[&str], placeholder: &str) {
    let wrong: Vec<_> = (cases.iter())
        .filter_map(|case| {
            let (before, rest) = case.split_once('«').unwrap();
            let (secret, after) = rest.split_once('»').unwrap();
            let expected = format!("{before}{placeholder}{after}");
            let masked = scrub(&format!("{before}{secret}{after}")).into_owned();
            (masked != expected || scrub(&masked) != masked).then(|| format!("{case} gave {masked}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn masks_tokens_by_their_shape() {
    let shapes = [
        ("ghp_", 36),
        ("ghs_", 36),
        ("github_pat_", 82),
        ("glpat-", 20),
        ("AIza", 35),
        ("xoxb-", 40),
        ("npm_", 36),
        ("pypi-Ag", 60),
        ("sk_live_", 24),
        ("sk-", 48),
        ("sk-proj-", 60),
        ("hf_", 34),
        ("dckr_pat_", 27),
        ("hvs.", 24),
    ];
    for (prefix, length) in shapes {
        assert_masks(&[&format!("refused '«{prefix}{}»' twice", random(length))], "[masked]");
    }
    assert_masks(
        &[
            &format!("id «AKIA{}» is unknown", random(16).to_uppercase()),
            &format!("got «eyJ{}.eyJ{}.{}»", random(20), random(30), random(40)),
            "assert '«ghp_q7Zk2WmX...dF6gP1sAe»' == 'none'",
            &format!("assert '«ghp_{}...dF6gP1sAe»' == 'none'", random(20)),
            "refused «glpat-q7Zk2W…»",
            &format!("POST https://hooks.slack.com/services/«T01/B02/{}»", random(24)),
        ],
        "[masked]",
    );
}

#[test]
fn masks_headers_and_parts_of_urls() {
    assert_masks(
        &[
            "> Authorization: Basic «dXNlcjpwYXNz»",
            "curl -H 'authorization: token «abcdefgh»' https://example.org",
            "{'Authorization': 'Bearer «opaque»', 'Accept': '*/*'}",
            "http.extraheader=\"AUTHORIZATION: basic «eDp5eg==»\"",
            "Cookie: «session=abc; theme=dark»",
            "X-Api-Key: «0123456789abcdef»",
            "postgres://app:«hunter2»@db.example.org:5432/shop",
            "amqp://app:«ab/cd+ef»@queue",
            "redis://:«p@ss!word»@cache:6379",
            "https://«0123456789abcdef0123456789abcdef»@example.org/a.git",
            "https://example.org/a.log?sv=2024-01-01&sig=«a%2Bb%3D»&se=2026",
            "https://example.org/a?X-Amz-Expires=60&X-Amz-Signature=«0f1e2d3c»",
            "https://example.org/a?password=«swordfish»&page=2",
            "curl -sS -u deploy:«swordfish» https://example.org",
            "docker login -u ci -p «swordfish» example.org",
            "https://example.org/login?next=https%3A%2F%2Fa.example%2F%3Faccess_token%3D«a1b2%2Bc3»%26page%3D2",
            "https://example.org/?u=%253Fpassword%253D«swordfish»%2526a",
            "?dsn=postgres%3A%2F%2Fapp%3A«swordfish»%40db%2Fshop",
            "dial app:«sw0rd:fish»@tcp(db:3306)/shop",
            "jdbc:oracle:thin:scott/«swordfish»@db:1521",
        ],
        "[masked]",
    );
}

#[test]
fn masks_passwords_that_commands_take() {
    assert_masks(
        &[
            "mysql -u root -p«swordfish» shop",
            "Command '['deploy', '--password', '«sword fish»']' returned non-zero exit status 1.",
            r#"Command { "deploy" "--api-key" "«swordfish»" }"#,
            "['docker', 'login', '-u', 'ci', '-p', '«swordfish»']",
            "['mysql', '-u', 'root', '-p«swordfish»', 'shop']",
            "['curl', '-u', 'ci:«swordfish»', 'https://example.org']",
            "keytool -list -keystore a.jks -storepass «swordfish» -v",
            "keytool -importkeystore -srcstorepass '«sword fish»'",
            "redis-cli -h cache -a «swordfish» ping",
            "sqlcmd -S db -U sa -P \"«Sword;fish 1»\" -Q 'select 1'",
            "openssl pkcs12 -in a.p12 -passin pass:«swordfish» -nodes",
            "echo «swordfish» | docker login -u ci --password-stdin example.org",
            "echo \"«sword fish»\" | helm registry login --password-stdin",
            "gh auth login --with-token <<< «swordfish»",
            "CREATE USER 'app'@'%' IDENTIFIED BY '«swordfish»';",
            "ALTER ROLE app WITH PASSWORD '«swordfish»';",
            "sshpass -p«swordfish» ssh -p 22 host",
            "mongosh -u app -p «swordfish» shop",
            "ldapsearch -x -D cn=app -w «swordfish»",
            "unzip -P «swordfish» a.zip",
            "signtool.exe sign /f a.pfx /p «swordfish» a.exe",
            "ConvertTo-SecureString '«swordfish»' -AsPlainText",
            "aws configure set aws_secret_access_key «abc/def+ghi»",
            "Step 3/9 : ENV DB_PASSWORD «swordfish»",
            "requests.get(url, auth=('ci', '«swordfish»'))",
            r#"{"name": "DB_PASSWORD", "value": "«swordfish»"}"#,
            "::add-mask::«swordfish»",
        ],
        "[masked]",
    );
}

#[test]
fn masks_values_by_their_name() {
    assert_masks(
        &[
            "export DB_PASSWORD=«swordfish»",
            "PGPASSWORD=«a(b)c&d» psql",
            "  NPM_TOKEN: «abcdef»",
            "AWS_SECRET_ACCESS_KEY=«abc/def+ghi»",
            "SECRET_KEY_BASE=«0f1e2d3c4b5a»",
            "SMTP_PASS='«correct horse»' ./send",
            "login failed: password=«swordfish», user=app",
            "password: «swordfish»",
            "password = «swordfish»",
            "github_token=«correcthorsebattery»",
            "VAULT_SECRET_ID=«0f1e2d3c-4b5a»",
            r#"{"clientSecret": "«a b\"c»", "id": 1}"#,
            r#"{\"api_key\":\"«abcdef»\"}"#,
            "connect(password='«swordfish»')",
            "mvn -Dsonar.token=«0f1e2d3c4b5a» verify",
            "deploy --token «abcdef» --verbose",
            "Server=db;Uid=app;Pwd=«swordfish»;Encrypt=true",
            "AccountName=a;AccountKey=«abc+def==»;EndpointSuffix=b",
            "//example.org/:_authToken=«0f1e-2d3c»",
            "<password>«swordfish»</password>",
            "GRADLE_CACHE_PASSWORD=«swordfish»",
            "KEYSTORE_FILE_PASSWORD=«swordfish»",
            "CI_ID_TOKEN=«swordfish»",
            "SSL_PROVIDER_SECRET=«swordfish»",
            "DB_PASSWORD=«sword;fish»",
            "Server=db;Password=«sword;fi5h»;User Id=app",
            "export DB_PASSWORD=«swordfish»; make",
            "  DB_PASSWORD: «my correct horse»",
            "bad login: password=«correct horse battery staple» for app",
            "bad login: password: «Xk9 mP2qL»",
            "{'password': ['«swordfish»']}",
        ],
        "[masked]",
    );
}

#[test]
fn masks_people() {
    assert_masks(
        &[
            "Author: A <«a.b+ci@mail.example.org»>",
            "to «zoë@example.de».",
            "«Li.Wu@Example.Com»",
            "?to=«a%40example.org»&b",
            "test_login[«jane.roe@example.com»-True]",
            "rejected «jane.roe@example.de»:535 5.7.8",
            "no such user «jane.roe@corp-exa»…",
        ],
        "[email]",
    );
    assert_masks(
        &[
            "/home/«maria»/src/a.c:1",
            "cc -I/Users/«maria.k»/include",
            "at file:///home/«maria»/a.js",
            "HOME=/home/«maria»",
            r"C:\Users\«Maria Kim»\src",
            r#""c:\\users\\«maria»\\src""#,
            "/mnt/c/Users/«maria»/src",
            r"args:\t/Users/«maria»/bin/cc",
            "/tmp/pytest-of-«maria»/pytest-0",
            "?file=%2Fhome%2F«maria»%2Fa",
            "cannot read ~«maria»/.ssh/config",
            "drwxr-xr-x@ 5 «maria»  staff  160 Jan  2 03:04 src",
            "uid=501(«maria») gid=20(staff)",
            "«maria»@laptop:~/shop$ make",
            "LOGNAME=«maria»",
        ],
        "[user]",
    );
}

#[test]
fn leaves_what_only_looks_private() {
    let changed: Vec<_> = [
        "HEAD is now at 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "FAILED tests/test_auth.py::test_password_reset_token - KeyError: 'token'",
        "test auth::token::refreshes ... FAILED",
        "test_rejects_short_password: FAILED",
        "--- FAIL: TestSecretKey/api_key (0.00s)",
        "TestThatTheParserAcceptsVeryLongNamesWithDigits1234AndMoreWordsX",
        "SyntaxError: Unexpected token: punc",
        "Core, Version=9.0.0.0, Culture=neutral, PublicKeyToken=0123456789abcdef]]",
        "    token = self.next_token()",
        "    login(user=user, password=password)",
        "    assert password == other",
        "GITHUB_TOKEN: ***",
        "API_KEY=[secure] TOKEN=$TOKEN SECRET=${{ secrets.A }}",
        "persist-credentials: true",
        "PWD=/builds/shop TOKEN_FILE=/run/token CACHE_KEY=linux-0f1e2d3c4b5a",
        "PASS: test_a1b2c3",
        "docker login --password-stdin example.org",
        "Authorization: required for this page",
        "git@example.org:team/shop.git left-pad@1.3.0 icon@2x.png run@bundle.js:10:2 memcpy@GLIBC_2.14",
        "ssh://deploy@example.org/a http://example.org:8080/a@b",
        "/home/runner/work/shop/src/home/index.ts app/views/home/show https://example.org/home/news",
        "hostname: 0f1e@2.worker-east-1 room@chat.localhost",
        "hostname: 0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0@7.workers.example.org",
        "pushing team/shop-auth:1.2.3-dev.20260102030405",
        "server-password: DEPLOY_TOKEN",
        "{'password': 'must be at least 8 characters'}",
        r#"{"password": ["This field is required."], "secret": "can't be blank"}"#,
        "password: is too short (minimum is 8 characters)",
        "deploy.sh: line 3: DB_PASSWORD: unbound variable",
        "DB_PASSWORD: parameter null or not set",
        "error: --password must be given with --user",
        "the --token option is gone",
        "['--password', '--verbose'] ['username', 'password', 'email']",
        "FATAL: password authentication failed for user \"app\"",
        "Access denied for user 'app'@'localhost' (using password: YES)",
        "NEXT_PAGE_TOKEN=0f1e2d3c4b5a MIN_PASSWORD=12",
        "in ~Cache() flags &= ~mask",
        "mkdir -p build && ssh -p 2222 host",
        "task-0123456789abcdef0123456789abcdef",
    ]
    .into_iter()
    .filter(|text| scrub(text) != *text)
    .map(scrub)
    .collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn masks_a_private_key_as_one_thing() {
    let (begin, end) = (concat!("-----BEGIN RSA PRIVATE", " KEY-----"), "-----END RSA PRIVATE KEY-----");
    let (first, second) = (random(64), random(67)[3..].to_owned());
    let mut redactor = Redactor::new(&Masking::default());
    let lines = [begin, &first, &second, "Zm9v", end, "done"].map(|line| format!("12:00:01 {line}"));
    let masked = lines.each_ref().map(|line| redactor.redact(line)[9..].to_owned());
    assert_eq!(masked, [begin, "[masked]", "[masked]", "[masked]", end, "done"]);
    assert_eq!(redactor.take_masks().len(), 1);

    assert_eq!(scrub(&format!(r"{begin}\n{first}\n{end}\n")), format!(r"{begin}[masked]{end}\n"));
    assert_eq!(scrub(&format!("E   {first}")), "E   [masked]", "an excerpt may start inside the key");
    let certificate = format!("-----BEGIN CERTIFICATE-----\n{first}\n{second}\n-----END CERTIFICATE-----");
    assert_eq!(scrub(&certificate), certificate);
}

#[test]
fn masks_a_learnt_secret_without_its_name_and_where_it_is_cut() {
    let mut redactor = Redactor::new(&Masking::default());
    redactor.learn("DB_PASSWORD=tr0ub4dor3 POSTGRES_PASSWORD=postgres maria@example.org");
    assert_eq!(redactor.redact("postgres refused 'tr0ub4dor3'"), "postgres refused '[masked]'");
    assert_eq!(redactor.redact("refused 'tr0ub4d…"), "refused '[masked]…");
    assert_eq!(redactor.take_masks(), [Mask { kind: MaskKind::Password, text: "tr0ub4dor3".into() }]);
    assert_eq!(redactor.redact("no user maria@exa…"), "no user [email]…");
}

#[test]
fn follows_the_senders_corrections() {
    let mut redactor = Redactor::new(&Masking { hide: vec!["db-7".into(), String::new()], show: vec!["maria".into()] });
    assert_eq!(redactor.redact("/home/maria /home/li on db-7"), "/home/maria /home/[user] on [masked]");
}

fn after_reading(log: &str) -> Redactor {
    let mut survey = Survey::default();
    log.as_bytes().chunks(11).for_each(|chunk| survey.push(chunk));
    Redactor::knowing(&Masking::default(), [&survey.finish()])
}

#[test]
fn what_a_log_names_once_is_masked_bare() {
    let mut redactor = after_reading(
        "2026-01-02T03:04:05.1234567Z \x1b[36m  DB_PASSWORD: swordfish\x1b[0m\r\n\
         SMTP_PASSWORD='p@ss w0rd/x'\nPIN_PASSWORD=kiwi\n/home/max/a\n-rw-r--r-- 1 marguerite staff 3 Jan 2 a.c",
    );
    for (text, masked) in [
        ("login as Marguerite with -xswordfish failed", "login as [user] with -x[masked] failed"),
        ("sent p%40ss%20w0rd%2Fx", "sent [masked]"),
        ("kiwi, not kiwis; max retries", "[masked], not kiwis; max retries"),
        ("assert 'swor...fish' == 'p@ss w…", "assert '[masked]...[masked]' == '[masked]…"),
    ] {
        assert_eq!(redactor.redact(text), masked);
    }
    assert_eq!(redactor.take_masks().len(), 4);
}

#[test]
fn no_flood_of_other_finds_crowds_out_a_password() {
    let flood: String =
        (0..2_100).map(|at| format!("to u{at}@example.org with ?sig=a{at}b2c3 TMP_PASSWORD=x{at}yz\n")).collect();
    let mut redactor = after_reading(&(flood + "DB_PASSWORD=swordfish"));
    assert_eq!(redactor.redact("refused swordfish"), "refused [masked]");
    assert!(!redactor.is_overwhelmed());

    let long = random(64 << 10);
    for at in 0..=crate::limits::LEARNT_BYTES >> 16 {
        redactor.learnt.insert(&format!("{at}x"), Mask { kind: MaskKind::Token, text: long.clone() });
    }
    assert!(redactor.is_overwhelmed());
}

#[test]
fn points_out_random_values_but_not_hashes_or_names() {
    for value in [random(24), random(32).to_lowercase(), "0f1e2d3c4b5a6978".repeat(2)] {
        assert_eq!(suspects(&format!("refused '{value}'.")).collect::<Vec<_>>(), [value.as_str()]);
    }
    for text in [
        "HEAD is now at 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "in TestThatTheParserAcceptsVeryLongNamesWithDigits1234AndMore",
        "_ZN4core3ptr13drop_in_place17h0f1e2d3c4b5a6978E",
        "job 0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0 in target/x86_64-unknown-linux-gnu/debug",
    ] {
        assert_eq!(suspects(text).next(), None);
    }
}
