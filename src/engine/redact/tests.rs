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
            "mysql -u root -p«swordfish» shop",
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
