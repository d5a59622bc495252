// `faultline ADDRESS`: every service, its tokens, and what goes wrong on a network. No browser is started.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { FILLER, SIGN_IN, commandTest, failing, faultline, guarded, trusted, zip } from "./mock-web.js";
import { SERVICES } from "./mock-services.js";

const { Buildkite, GitHub, GitLab, Jenkins } = SERVICES;
const HOST = "https://logs.acme.test";
/** @type {Record<string, string>} */
const ALL_TOKENS = Object.assign({}, ...Object.values(SERVICES).map((service) => service.environment));

for (const [name, { address, other, names, routes: table, replies, log, token, environment, undecided }] of Object.entries(SERVICES)) {
  commandTest(`${name}: the failed jobs load, and a token goes only to their API`, table, async ({ routes, requests }) => {
    const inputs = [address, ...(other ? [other] : [])];
    if (token) {
      const { status, said } = await faultline(inputs);
      assert.equal(status, 2);
      assert.match(said, /needs a token for this.* Set [A-Z_]+/);
    }

    const loaded = await faultline(inputs, ALL_TOKENS);
    assert.deepEqual([loaded.status, loaded.names], [0, names], loaded.said);
    assert.match(loaded.headlines, /'first'[^]*'second'/);
    assert.ok(loaded.logs.every((it) => it.source.startsWith("https://")) && !loaded.printed.includes("s3cret"));
    assert.deepEqual(trusted(requests), token ? [new URL(log).origin] : []);

    const moved = new URL("/moved", log).href;
    Object.assign(routes, { [log]: { status: 302, headers: { location: moved } }, [moved]: replies[log] });
    assert.deepEqual((await faultline(inputs, environment)).names, names);
    assert.deepEqual(trusted(requests.filter((it) => it.url === moved)), []);

    routes[log] = { status: 410 };
    const partly = await faultline(inputs, environment);
    assert.deepEqual([partly.status, partly.names], [2, [names[1]]]);
    assert.match(partly.said, /The log has expired/);

    if (undecided) {
      Object.assign(routes, undecided);
      const { status, said, printed } = await faultline(address, environment);
      assert.deepEqual([status, JSON.parse(printed).logs], [0, []]);
      assert.match(said, /note: Nothing has failed so far/);
    }
  });
}

commandTest("an address alone never earns a token, and the message says what would", {}, async ({ routes, requests }) => {
  const jobs = { json: { jobs: [{ id: 1, name: "inside", conclusion: "failure" }] } };
  routes["https://github.acme.test/api/v3/repos/acme/shop/actions/runs/7/jobs"] = guarded("Bearer inside", jobs);
  routes["https://github.acme.test/api/v3/repos/acme/shop/actions/jobs/1/logs"] = { body: failing("inside") };
  routes["https://lab.acme.test/api/v4/projects/acme%2Fshop/jobs/1/trace"] = guarded("Bearer s3cret", { body: failing("lab") });
  const inputs = ["https://github.acme.test/acme/shop/actions/runs/7", "https://lab.acme.test/acme/shop/-/jobs/1"];
  const { said } = await faultline([...inputs, "https://other.test/job/shop/1/console"], ALL_TOKENS);
  assert.deepEqual(trusted(requests), []);
  assert.match(said, /Set GH_ENTERPRISE_TOKEN, and GH_HOST=https:\/\/github.acme.test\.[^]*gh run view --log-failed 7/);
  assert.match(said, /Set GITLAB_TOKEN, and GITLAB_HOST=https:\/\/lab.acme.test\./);

  const hosts = { GH_HOST: "github.acme.test", GH_ENTERPRISE_TOKEN: "inside\n", GITLAB_HOST: "lab.acme.test" };
  assert.deepEqual((await faultline(inputs, { ...ALL_TOKENS, ...hosts })).names, ["inside", "job 1"]);

  // A token that a job on another host was given is not GitHub's or GitLab's own.
  requests.length = 0;
  await faultline([GitHub.address, GitLab.address], { ...ALL_TOKENS, ...hosts, GITHUB_API_URL: "https://github.acme.test/api/v3" });
  assert.deepEqual(trusted(requests), []);
});

commandTest("a password or a token in the address is sent there, and never shown", Jenkins.routes, async ({ routes }) => {
  const signedIn = Jenkins.address.replace("//", "//me:s3cret@");
  assert.deepEqual((await faultline(signedIn)).names, ["shop #1"]);
  routes[`${HOST}/a.log?private_token=s3cret`] = { body: failing("a") };
  routes[Jenkins.log] = { status: 502 };
  const { names, said, printed } = await faultline([signedIn, `${HOST}/a.log?private_token=s3cret`, "https://me:s3cret@[bad/"]);
  assert.deepEqual(names, [`${HOST}/a.log`]);
  assert.match(said, /HTTP 502[^]*no web address/);
  assert.doesNotMatch(said + printed, /s3cret/);
});

commandTest("a public job needs no token where its site shows the raw log", {}, async ({ routes }) => {
  Object.assign(routes, GitLab.routes, {
    "https://gitlab.com/acme/shop/-/jobs/1/raw": { body: failing("first") },
    "https://gitlab.com/acme/shop/-/jobs/2/raw": SIGN_IN,
    [Buildkite.list]: { status: 401 },
    "https://buildkite.com/organizations/acme/pipelines/shop/builds/7/jobs/first/download.txt": { body: failing("kite") },
  });
  const { names, said } = await faultline([GitLab.address, `${Buildkite.address}#first`]);
  assert.deepEqual(names, ["first", "shop #7"]);
  assert.match(said, /Could not read second\. GitLab needs a token/);
});

const FILES = {
  [`${HOST}/build.log`]: { body: FILLER + failing("plain") },
  [`${HOST}/encoded`]: { headers: { "content-encoding": "gzip" }, body: gzipSync(failing("encoded")) },
  [`${HOST}/logs.zip`]: { body: zip({ "a.log": failing("zipped") }) },
  [`${HOST}/login`]: SIGN_IN,
  [`${HOST}/shot.png`]: { body: Buffer.from("89504e470d0a1a0a0000", "hex") },
  [`${HOST}/cut.log`]: { body: failing("cut"), breakOff: true },
  [`${HOST}/silent.log`]: { silent: true },
  [`${HOST}/stalled.log`]: { body: FILLER + failing("stalled"), hang: true },
  [`${HOST}/loop`]: { status: 302, headers: { location: "/loop" } },
};

commandTest("a plain address is read by its content, and named as it was given", FILES, async () => {
  const { status, names, headlines } = await faultline(["build.log", "encoded", "logs.zip"].map((name) => `${HOST}/${name}`));
  assert.deepEqual([status, names[0]], [0, `${HOST}/build.log`]);
  assert.match(headlines, /'plain'[^]*'encoded'[^]*'zipped'/);
  assert.match((await faultline(`https://page.test/#url=${encodeURIComponent(`${HOST}/encoded`)}`)).headlines, /'encoded'/);
  assert.equal((await faultline(["--fail-on", "any", `${HOST}/build.log`])).status, 1);
});

commandTest("each fault has its cause, and what had arrived is kept", FILES, async () => {
  for (const [name, message, kept = /^$/] of [
    ["login", /answered with a sign-in page.* Save the log in your browser/],
    ["shot.png", /a PNG image/],
    ["nothing", /HTTP 404/],
    ["loop", /too many redirects/],
    ["cut.log", /the connection broke off/, /'cut'/],
  ]) {
    const { status, said, headlines } = await faultline(`${HOST}/${name}`);
    assert.equal(status, 2, name);
    assert.match(said, message);
    assert.match(headlines, kept);
  }
  assert.match((await faultline(`${HOST}/build.log`, { SSL_CERT_FILE: "" })).said, /cannot be reached: logs.acme.test: .*(certificate|CA)/i);
});

commandTest("a silent host is given up", FILES, async () => {
  const { status, said, headlines } = await faultline([`${HOST}/silent.log`, `${HOST}/stalled.log`], { FAULTLINE_TIMEOUT: "3" });
  assert.equal(status, 2);
  assert.match(said, /silent.log.*logs.acme.test sent nothing for 3 seconds[^]*stalled.log.*sent nothing for 3 seconds/);
  assert.match(headlines, /'stalled'/);
  assert.match((await faultline(`${HOST}/build.log`, { FAULTLINE_TIMEOUT: "soon" })).said, /must be a number of seconds/);
});
