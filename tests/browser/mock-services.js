// The same build on each CI service: two failed jobs, whose logs name `first` and `second`, and one that still runs.
//
//   address, names   what the user pastes, and the logs that it gives
//   other            the second job's address, where no address stands for both
//   list, nextPage   the requests that list the jobs
//   newestFirst      whether the second job is on the first page
//   log              the request for the first job's log
//   token            what the user types, and the header that the service then wants for logs
//   environment      the variables in which the command finds that token
//   stopsAtLimit     whether the page asks for no more logs once it meets a rate limit
//   running          a running job, with the replies that tell so
//   undecided        the replies for a build that runs and has no failed job yet
import { failing, guarded } from "./mock-web.js";

const [FIRST, SECOND] = ["first", "second"].map((word) => ({ body: failing(word) }));
const bearer = { secret: "s3cret", header: "Bearer s3cret" };
const linkTo = (url) => ({ link: `<${url}>; rel="next"` });

// Follows octokit/plugin-rest-endpoint-methods.js, docs/actions/.
function github() {
  const [address, api] = ["https://github.com/acme/shop/actions/runs/7", "https://api.github.com/repos/acme/shop/actions"];
  const [list, nextPage] = [`${api}/runs/7/jobs?per_page=100`, `${api}/runs/7/jobs?page=2`];
  const logOf = (id) => `${api}/jobs/${id}/logs`;
  const job = (id, name) => ({ id, name, status: "completed", conclusion: "failure", html_url: `${address}/job/${id}` });
  const slow = { ...job(3, "slow"), status: "in_progress", conclusion: null };
  return {
    address, list, nextPage, log: logOf(1), names: ["first", "second"], token: bearer, stopsAtLimit: true,
    environment: { GITHUB_TOKEN: "s3cret" },
    replies: {
      [list]: { json: { jobs: [job(1, "first")] }, headers: linkTo(nextPage) },
      [nextPage]: { json: { jobs: [job(2, "second")] } },
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: slow.html_url, name: "slow", log: logOf(3), routes: { [`${api}/jobs/3`]: { json: slow } } },
    undecided: { [list]: { json: { jobs: [slow] } } },
  };
}

// Follows gitlabhq/gitlabhq, lib/api/ci/pipelines.rb and jobs.rb.
function gitlab() {
  const [site, api] = ["https://gitlab.com/acme/shop/-", "https://gitlab.com/api/v4/projects/acme%2Fshop"];
  const [list, nextPage] = [`${api}/pipelines/7/jobs?scope[]=failed&per_page=100`, `${api}/pipelines/7/jobs?page=2`];
  const logOf = (id) => `${api}/jobs/${id}/trace`;
  return {
    address: `${site}/pipelines/7`, list, nextPage, log: logOf(1), names: ["first", "second"], token: bearer, newestFirst: true,
    environment: { GITLAB_TOKEN: "s3cret" },
    replies: {
      [list]: { json: [{ id: 2, name: "second", status: "failed" }], headers: linkTo(nextPage) },
      [nextPage]: { json: [{ id: 1, name: "first", status: "failed" }] },
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: `${site}/jobs/3#L12`, name: "slow", log: logOf(3), routes: { [`${api}/jobs/3`]: { json: { name: "slow", status: "running" } } } },
    undecided: { [list]: { json: [] }, [`${api}/pipelines/7`]: { json: { status: "running" } } },
  };
}

// Follows MicrosoftDocs/vsts-rest-api-specs, specification/build/7.1/build.json.
function azure() {
  const [address, api] = ["https://dev.azure.com/acme/shop/_build/results?buildId=7", "https://dev.azure.com/acme/shop/_apis/build/builds/7"];
  const list = `${api}/timeline?api-version=7.1`;
  const logOf = (id) => `${api}/logs/${id}?api-version=7.1`;
  const task = (id, name, rest) => ({ id: `t${id}`, type: "Task", parentId: "j", name, log: { id }, ...rest });
  const timeline = (...tasks) => ({ [list]: { json: { records: [{ id: "j", type: "Job", name: "Linux" }, ...tasks] } } });
  const undecided = timeline(task(3, "slow", { state: "inProgress" }));
  return {
    address, list, log: logOf(1), names: ["Linux / first", "Linux / second"], undecided,
    token: { secret: "s3cret", header: `Basic ${btoa(":s3cret")}` },
    environment: { AZURE_DEVOPS_EXT_PAT: "s3cret" },
    replies: {
      ...timeline(task(1, "first", { result: "failed" }), task(2, "second", { result: "failed" })),
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: `${address}&view=logs&j=j&t=t3`, name: "Linux / slow", log: logOf(3), routes: undecided },
  };
}

// Follows dotnet/arcade, src/Microsoft.DotNet.Helix/Client/CSharp/generated-code/WorkItem.cs.
function helix() {
  const list = "https://helix.dot.net/api/jobs/ab/workitems";
  const logOf = (name) => `${list}/${name}/console`;
  const item = (Name, ExitCode) => ({ Name, ExitCode, State: ExitCode === null ? "Running" : "Finished" });
  return {
    address: list, list, log: logOf("first"), names: ["first", "second"],
    replies: { [list]: { json: [item("fine", 0), item("first", 1), item("second", 134)] }, [logOf("first")]: FIRST, [logOf("second")]: SECOND },
    running: { address: list, name: "slow", log: logOf("slow"), routes: { [list]: { json: [item("slow", null)] } } },
    undecided: { [list]: { json: [item("fine", 0), item("slow", null)] } },
  };
}

// Follows buildbot/buildbot, master/buildbot/data/ and www/rest.py.
function buildbot() {
  const [address, api] = ["https://bots.acme.test/#/builders/5/builds/7", "https://bots.acme.test/api/v2"];
  const list = `${api}/builders/5/builds/7/steps`;
  const logOf = (number) => `${list}/${number}/logs/stdio/raw`;
  const step = (number, name, results) => ({ stepid: 50 + number, number, name, results });
  const stdio = (complete) => ({ json: { logs: [{ slug: "stdio", complete }] } });
  return {
    address, list, log: logOf(1), names: ["arm #7 / first", "arm #7 / second"],
    replies: {
      [list]: { json: { steps: [step(0, "fetch", 0), step(1, "first", 2), step(2, "second", 4)] } },
      [`${api}/builders/5`]: { json: { builders: [{ name: "arm" }] } },
      [`${api}/steps/51/logs`]: stdio(true),
      [`${api}/steps/52/logs`]: stdio(true),
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: `${address}/steps/3/logs/stdio`, name: "build 7 step 3 stdio", log: logOf(3), routes: { [`${list}/3/logs/stdio`]: stdio(false) } },
    undecided: { [list]: { json: { steps: [step(0, "fetch", 0), step(1, "slow", null)] } } },
  };
}

// Follows jenkinsci/jenkins, core/src/main/java/hudson/model/Run.java.
function jenkins() {
  const job = "https://ci.acme.test/job/shop";
  const logOf = (number) => `${job}/${number}/consoleText`;
  return {
    address: `${job}/1/console`, other: `${job}/2/`, log: logOf(1), names: ["shop #1", "shop #2"],
    token: { secret: "me:s3cret", header: `Basic ${btoa("me:s3cret")}` },
    environment: { JENKINS_URL: "https://ci.acme.test/", JENKINS_USER_ID: "me", JENKINS_API_TOKEN: "s3cret" },
    replies: { [logOf(1)]: FIRST, [logOf(2)]: SECOND },
    running: { address: `${job}/3/`, name: "shop #3", log: logOf(3), routes: { [`${job}/3/api/json`]: { json: { building: true } } } },
  };
}

// Follows buildkite/docs, pages/apis/rest_api/builds.md and jobs.md.
function buildkite() {
  const [address, list] = ["https://buildkite.com/acme/shop/builds/7", "https://api.buildkite.com/v2/organizations/acme/pipelines/shop/builds/7"];
  const logOf = (id) => `${list}/jobs/${id}/log`;
  const build = (state, ...names) => ({ [list]: { json: { state, jobs: names.map((name) => ({ id: name, type: "script", name, state })) } } });
  const undecided = build("running", "slow");
  return {
    address, list, log: logOf("first"), names: ["first", "second"], token: bearer, undecided,
    environment: { BUILDKITE_API_TOKEN: "s3cret" },
    replies: { ...build("failed", "first", "second"), [logOf("first")]: FIRST, [logOf("second")]: SECOND },
    running: { address: `${address}#slow`, name: "slow", log: logOf("slow"), routes: undecided },
  };
}

// Follows taskcluster/taskcluster, services/queue/src/artifacts.js.
function taskcluster() {
  const root = "https://community-tc.services.mozilla.com";
  const [a, b, c, group] = [..."ABCG"].map((letter) => letter.repeat(22));
  const [api, list] = [`${root}/api/queue/v1/task`, `${root}/api/queue/v1/task-group/${group}/list`];
  const nextPage = `${list}?continuationToken=a%2Bb`;
  const logOf = (id) => `${api}/${id}/artifacts/public/logs/live_backing.log`;
  const task = (taskId, name, state) => ({ status: { taskId, state }, task: { metadata: { name } } });
  const slow = task(c, "slow", "running");
  return {
    address: `${root}/tasks/groups/${group}`, list, nextPage, log: logOf(a), names: ["first", "second"],
    replies: {
      [list]: { json: { tasks: [task(a, "first", "failed")], continuationToken: "a+b" } },
      [nextPage]: { json: { tasks: [task(b, "second", "exception")] } },
      [logOf(a)]: FIRST,
      [logOf(b)]: SECOND,
    },
    running: { address: `${root}/tasks/${c}`, name: "slow", log: logOf(c), routes: { [`${api}/${c}`]: { json: slow.task }, [`${api}/${c}/status`]: { json: slow } } },
    undecided: { [list]: { json: { tasks: [slow] } } },
  };
}

// Follows kubernetes-sigs/prow, pkg/sidecar/run.go and cmd/deck/main.go.
function prow() {
  const [deck, bucket] = ["https://prow.k8s.io", "https://storage.googleapis.com/storage/v1/b/ci/o"];
  const listOf = (id) => `${bucket}?delimiter=%2F&prefix=unit%2F${id}%2F`;
  const [list, nextPage] = [listOf(7), `${listOf(7)}&pageToken=p`];
  const logOf = (container) => `${bucket}/unit%2F7%2F${container}-build-log.txt`;
  const items = (container) => [{ name: `unit/7/${container}-build-log.txt` }];
  return {
    address: `${deck}/view/gs/ci/unit/7`, list, nextPage, log: logOf("first"), names: ["unit #7 / first", "unit #7 / second"],
    replies: {
      [list]: { json: { items: items("first"), nextPageToken: "p" } },
      [nextPage]: { json: { items: items("second") } },
      [logOf("first")]: FIRST,
      [logOf("second")]: SECOND,
    },
    running: {
      address: `${deck}/view/gs/ci/unit/8`, name: "unit #8", log: `${deck}/log?job=unit&id=8`, routes: { [listOf(8)]: { json: {} } },
      // Nothing tells a pod that has not started from a run that never was.
      withoutLog: /did not find it \(HTTP 404\)\. Check the address/,
    },
  };
}

// Follows developer.travis-ci.com, /resource/jobs, and travis-ci/travis-api, lib/travis/api/v3/opt_in.rb and access_control.rb.
function travis() {
  const [site, api] = ["https://app.travis-ci.com/github/acme/shop", "https://api.travis-ci.com/v3"];
  const list = `${api}/build/7/jobs`;
  const logOf = (id) => `${api}/job/${id}/log.txt`;
  const job = (id, state) => ({ id, number: `12.${id}`, state, allow_failure: false });
  return {
    address: `${site}/builds/7`, list, log: logOf(1), names: ["job 12.1", "job 12.2"],
    token: { secret: "s3cret", header: "token s3cret" },
    environment: { TRAVIS_TOKEN: "s3cret" },
    replies: { [list]: { json: { jobs: [job(1, "failed"), job(2, "errored"), job(4, "passed")] } }, [logOf(1)]: FIRST, [logOf(2)]: SECOND },
    running: { address: `${site}/jobs/3#L4`, name: "job 12.3", log: logOf(3), routes: { [`${api}/job/3`]: { json: job(3, "started") } } },
    undecided: { [list]: { json: { jobs: [job(3, "started")] } } },
  };
}

// Follows woodpecker-ci/woodpecker, server/router/api.go, server/model/log.go and woodpecker-go/woodpecker/types.go.
function woodpecker() {
  const [address, api] = ["https://birds.acme.test/repos/5/pipeline/7", "https://birds.acme.test/api/repos/5"];
  const list = `${api}/pipelines/7`;
  const logOf = (pid) => `${api}/logs/7/${50 + pid}`;
  const step = (pid, name, state) => ({ id: 50 + pid, pid, ppid: 1, name, state });
  const pipeline = (status, ...children) => ({ [list]: { json: { status, workflows: [{ pid: 1, name: "test", children }] } } });
  const entry = (text, line) => ({ id: line, step_id: 52, time: 0, line, data: btoa(text), type: 0 });
  const entries = (word) => ({ body: JSON.stringify(failing(word).trim().split("\n").map(entry)) });
  const undecided = pipeline("running", step(4, "slow", "running"));
  return {
    address, list, log: logOf(2), names: ["test / first", "test / second"], token: bearer, undecided,
    environment: { WOODPECKER_SERVER: "https://birds.acme.test", WOODPECKER_TOKEN: "s3cret" },
    replies: {
      ...pipeline("failure", step(2, "first", "failure"), step(3, "second", "failure"), step(4, "deploy", "skipped")),
      [logOf(2)]: entries("first"),
      [logOf(3)]: entries("second"),
    },
    running: { address: `${address}/4`, name: "test / slow", log: logOf(4), routes: undecided },
  };
}

// Follows Zuul 14.3, zuul/web/__init__.py. A build has no log until it ends.
function zuul() {
  const uuid = (digit) => digit.repeat(32);
  const list = `https://gate.acme.test/api/tenant/acme/buildset/${uuid("7")}`;
  const logOf = (name) => `https://gate.acme.test/logs/${name}/job-output.txt`;
  const build = (digit, job_name, result) => ({ uuid: uuid(digit), job_name, result, voting: true, log_url: logOf(job_name).replace(/[^/]*$/, "") });
  const buildset = (result, ...builds) => ({ [list]: { json: { uuid: uuid("7"), result, builds } } });
  return {
    address: `https://gate.acme.test/t/acme/buildset/${uuid("7")}`, list, log: logOf("first"), names: ["first", "second"], token: bearer,
    environment: { ZUUL_URL: "https://gate.acme.test", ZUUL_AUTH_TOKEN: "s3cret" },
    replies: {
      ...buildset("FAILURE", build("1", "first", "FAILURE"), build("2", "second", "TIMED_OUT"), build("3", "docs", "SUCCESS")),
      [logOf("first")]: FIRST,
      [logOf("second")]: SECOND,
    },
    undecided: buildset(null, build("3", "slow", null)),
  };
}

// Follows Forgejo's swagger.v1.json: ListActionRuns, ListActionRunJobs and repoGetActionJobLogs.
function forgejo() {
  const [address, api] = ["https://codeberg.org/acme/shop/actions/runs/7", "https://codeberg.org/api/v1/repos/acme/shop/actions"];
  const list = `${api}/runs/907/jobs`;
  const logOf = (id) => `${api}/jobs/${id}/logs`;
  const job = (id, name, status) => ({ id, name, status, attempt: 1 });
  const undecided = { [list]: { json: [job(3, "slow", "running")] } };
  return {
    address, list, log: logOf(1), names: ["first", "second"], token: bearer, undecided,
    environment: { FORGEJO_SERVER_URL: "https://codeberg.org", FORGEJO_TOKEN: "s3cret" },
    replies: {
      [`${api}/runs?run_number=7&limit=50`]: { json: { workflow_runs: [{ id: 907, index_in_repo: 7, html_url: address }] } },
      [list]: { json: [job(1, "first", "failure"), job(2, "second", "failure"), job(4, "docs", "success")] },
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: `${address}/jobs/0/attempt/1`, name: "slow", log: logOf(3), routes: undecided },
  };
}

// Follows the calls of Atlassian's own clients, such as atlassian/atlascode. The API's reference was not at hand.
function bitbucket() {
  const [address, api] = ["https://bitbucket.org/acme/shop/pipelines/results/7", "https://api.bitbucket.org/2.0/repositories/acme/shop/pipelines/7"];
  const [list, nextPage] = [`${api}/steps/?pagelen=100`, `${api}/steps/?page=2`];
  const logOf = (name) => `${api}/steps/%7B${name}%7D/log`;
  const step = (name, result) => ({ uuid: `{${name}}`, name, state: result ? { name: "COMPLETED", result: { name: result } } : { name: "IN_PROGRESS" } });
  const undecided = { [list]: { json: { values: [step("slow")] } } };
  return {
    address, list, nextPage, log: logOf("first"), names: ["first", "second"], undecided,
    token: { secret: "me@acme.test:s3cret", header: `Basic ${btoa("me@acme.test:s3cret")}` },
    environment: { BITBUCKET_TOKEN: "me@acme.test:s3cret" },
    replies: {
      [list]: { json: { values: [step("build", "SUCCESSFUL"), step("first", "FAILED")], next: nextPage } },
      [nextPage]: { json: { values: [step("second", "FAILED")] } },
      [logOf("first")]: FIRST,
      [logOf("second")]: SECOND,
    },
    running: { address: `${address}/steps/{slow}`, name: "slow", log: logOf("slow"), routes: undecided },
  };
}

// Follows circleci/circleci-docs, src-api/source/includes/_builds_and_jobs.md, and circleci.com/auth.md.
function circleci() {
  const [workflow, api] = ["https://app.circleci.com/pipelines/github/acme/shop/7/workflows/w", "https://circleci.com/api"];
  const [list, nextPage] = [`${api}/v2/workflow/w/job`, `${api}/v2/workflow/w/job?page-token=p`];
  const jobOf = (number) => `${api}/v1.1/project/github/acme/shop/${number}`;
  const logOf = (number) => `${jobOf(number)}/output/102/0`;
  const listed = (job_number, name, status) => ({ job_number, name, status, project_slug: "gh/acme/shop" });
  const step = (name, step, status) => ({ name, actions: [{ name, step, index: 0, status, allocation_id: "a/1" }] });
  const job = (job_name, status) => ({ json: { status, workflows: { job_name }, steps: [step("Checkout", 101, "success"), step("make", 102, status)] } });
  return {
    address: workflow, list, nextPage, log: logOf(1), names: ["first / make", "second / make"],
    token: { secret: "s3cret", header: `Basic ${btoa("s3cret:")}` },
    environment: { CIRCLE_TOKEN: "s3cret" },
    replies: {
      [list]: { json: { items: [listed(1, "first", "failed")], next_page_token: "p" } },
      [nextPage]: { json: { items: [listed(2, "second", "failed")], next_page_token: null } },
      [jobOf(1)]: job("first", "failed"),
      [jobOf(2)]: job("second", "timedout"),
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: `${workflow}/jobs/3`, name: "slow / make", log: logOf(3), routes: { [jobOf(3)]: job("slow", "running") } },
    undecided: { [list]: { json: { items: [listed(3, "slow", "running")] } } },
  };
}

/** Adds `routes`: the replies, with the logs behind the service's token. */
function served(service) {
  const guard = (reply) => (service.token && reply.body ? guarded(service.token.header, reply) : reply);
  return { ...service, routes: Object.fromEntries(Object.entries(service.replies).map(([url, reply]) => [url, guard(reply)])) };
}

export const SERVICES = {
  GitHub: served(github()),
  GitLab: served(gitlab()),
  Azure: served(azure()),
  Helix: served(helix()),
  Buildbot: served(buildbot()),
  Jenkins: served(jenkins()),
  Buildkite: served(buildkite()),
  Taskcluster: served(taskcluster()),
  Prow: served(prow()),
  Travis: served(travis()),
  Woodpecker: served(woodpecker()),
  Zuul: served(zuul()),
  Forgejo: served(forgejo()),
  Bitbucket: served(bitbucket()),
  CircleCI: served(circleci()),
};
