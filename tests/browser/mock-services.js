// The same build on each CI service: two failed jobs, whose logs name `first` and `second`, and one that still runs.
//
//   address, names   what the user pastes, and the logs that it gives
//   other            the second job's address, where no address stands for both
//   list, nextPage   the requests that list the jobs
//   newestFirst      whether the second job is on the first page
//   log              the request for the first job's log
//   token            what the user types, and the header that the service then wants for logs
//   stopsAtLimit     whether the page asks for no more logs once it meets a rate limit
//   running          a running job, with the replies that tell so
//   undecided        the replies for a build that runs and has no failed job yet
import { failing, guarded } from "./mock-web.js";

const [FIRST, SECOND] = ["first", "second"].map((word) => ({ body: failing(word) }));
const bearer = { secret: "s3cret", header: "Bearer s3cret" };
const linkTo = (url) => ({ link: `<${url}>; rel="next"` });

function github() {
  const [address, api] = ["https://github.com/acme/shop/actions/runs/7", "https://api.github.com/repos/acme/shop/actions"];
  const [list, nextPage] = [`${api}/runs/7/jobs?per_page=100`, `${api}/runs/7/jobs?page=2`];
  const logOf = (id) => `${api}/jobs/${id}/logs`;
  const job = (id, name) => ({ id, name, status: "completed", conclusion: "failure", html_url: `${address}/job/${id}` });
  const slow = { ...job(3, "slow"), status: "in_progress", conclusion: null };
  return {
    address, list, nextPage, log: logOf(1), names: ["first", "second"], token: bearer, stopsAtLimit: true,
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

function gitlab() {
  const [site, api] = ["https://gitlab.com/acme/shop/-", "https://gitlab.com/api/v4/projects/acme%2Fshop"];
  const [list, nextPage] = [`${api}/pipelines/7/jobs?scope[]=failed&per_page=100`, `${api}/pipelines/7/jobs?page=2`];
  const logOf = (id) => `${api}/jobs/${id}/trace`;
  return {
    address: `${site}/pipelines/7`, list, nextPage, log: logOf(1), names: ["first", "second"], token: bearer, newestFirst: true,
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
    replies: {
      ...timeline(task(1, "first", { result: "failed" }), task(2, "second", { result: "failed" })),
      [logOf(1)]: FIRST,
      [logOf(2)]: SECOND,
    },
    running: { address: `${address}&view=logs&j=j&t=t3`, name: "Linux / slow", log: logOf(3), routes: undecided },
  };
}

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

function jenkins() {
  const job = "https://ci.acme.test/job/shop";
  const logOf = (number) => `${job}/${number}/consoleText`;
  return {
    address: `${job}/1/console`, other: `${job}/2/`, log: logOf(1), names: ["shop #1", "shop #2"],
    token: { secret: "me:s3cret", header: `Basic ${btoa("me:s3cret")}` },
    replies: { [logOf(1)]: FIRST, [logOf(2)]: SECOND },
    running: { address: `${job}/3/`, name: "shop #3", log: logOf(3), routes: { [`${job}/3/api/json`]: { json: { building: true } } } },
  };
}

function buildkite() {
  const [address, list] = ["https://buildkite.com/acme/shop/builds/7", "https://api.buildkite.com/v2/organizations/acme/pipelines/shop/builds/7"];
  const logOf = (id) => `${list}/jobs/${id}/log`;
  const build = (state, ...names) => ({ [list]: { json: { state, jobs: names.map((name) => ({ id: name, type: "script", name, state })) } } });
  const undecided = build("running", "slow");
  return {
    address, list, log: logOf("first"), names: ["first", "second"], token: bearer, undecided,
    replies: { ...build("failed", "first", "second"), [logOf("first")]: FIRST, [logOf("second")]: SECOND },
    running: { address: `${address}#slow`, name: "slow", log: logOf("slow"), routes: undecided },
  };
}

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
};
