// Runs on a CI service's own page, fetches its logs with the user's login there, and hands them to Faultline.
// Its lines are trimmed and joined, so each statement needs its semicolon, and a comment needs a line of its own.
(async (site) => {
  const get = async (url) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(url + " answered with HTTP " + response.status);
    return response;
  };
  const file = async (name, url) => new File([await (await get(url)).blob()], name.replaceAll("/", " "));

  const buildbot = async ([, build, step, slug]) => {
    const api = location.pathname.replace(/\/?$/, "/api/v2/") + build + "/steps";
    const { steps } = await (await get(api)).json();
    const wanted = steps.filter((it) => (step ? String(it.number) === step : [2, 4].includes(it.results)));
    const files = wanted.map(async ({ name, number }) => {
      const logs = api + "/" + number + "/logs";
      // A step that raised an exception has no stdio, and one that triggers builds has no log at all.
      const all = slug ? [slug] : (await (await get(logs)).json()).logs.map((it) => it.slug);
      return Promise.all((all.includes("stdio") ? ["stdio"] : all).map((it) => file(name, logs + "/" + it + "/raw")));
    });
    return (await Promise.all(files)).flat();
  };

  const collect = async () => {
    const build = location.hash.match(/(builders\/[^/]+\/builds\/\d+)(?:\/steps\/(\d+)(?:\/logs\/([^/?]+))?)?/);
    const jenkins = location.pathname.match(/^(.*\/job\/([^/]+)(?:\/[^/]*=[^/]*)?\/(\d+|last\w*Build))(?:$|\/(?!artifact))/);
    const gitlab = location.pathname.match(/^.*\/-\/jobs\/(\d+)\/?$/);
    if (build) return buildbot(build);
    if (jenkins) return [await file(decodeURIComponent(jenkins[2]) + " #" + jenkins[3], jenkins[1] + "/consoleText")];
    if (gitlab) return [await file("job " + gitlab[1], gitlab[0].replace(/\/?$/, "/raw"))];
    return [];
  };

  const shownText = () => {
    const blocks = [...document.querySelectorAll("pre")].map((it) => it.innerText).join("\n");
    const text = String(getSelection()) || blocks || document.body.innerText;
    return [new File([text], document.title.replaceAll("/", " ") || location.hostname)];
  };

  const frame = () => {
    const holder = document.body.appendChild(document.createElement("div"));
    const close = holder.appendChild(document.createElement("button"));
    const inner = holder.appendChild(document.createElement("iframe"));
    holder.style.cssText = "position:fixed;inset:0;z-index:2147483647;display:grid;grid-template-rows:auto 1fr;background:Canvas";
    inner.style.cssText = "width:100%;height:100%;border:0";
    Object.assign(close, { textContent: "Close Faultline", onclick: () => holder.remove() });
    Object.assign(inner, { title: "Faultline", allow: "clipboard-write", src: site });
    return { target: inner.contentWindow, remove: () => holder.remove() };
  };

  const save = (log) => {
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(log), download: log.name + ".log" }).click();
  };

  const shown = shownText();
  const logs = collect().then(
    (files) => (files.length ? files : shown),
    (error) => (alert("Faultline gets only what this page shows: " + error.message), shown),
  );

  // A page with this policy, as Jenkins sends, loses touch with any tab that it opens. A frame still works.
  const own = await fetch(location.href).catch(() => null);
  own?.body?.cancel();
  const tab = own?.headers.get("cross-origin-opener-policy")?.match(/^same-origin($|;)/) ? null : open(site);
  const { target, remove } = tab ? { target: tab, remove: () => {} } : frame();

  const { origin } = new URL(site);
  const isReady = await new Promise((resolve) => {
    addEventListener("message", (event) => event.source === target && event.origin === origin && resolve(true));
    addEventListener("securitypolicyviolation", (event) => event.effectiveDirective === "frame-src" && resolve(false));
    setTimeout(resolve, 30000, false);
  });
  if (isReady) return target.postMessage([location.href, ...(await logs)], origin);
  remove();
  (await logs).forEach(save);
  alert("This site keeps Faultline out, so the log was downloaded. Drop that file on Faultline.");
});
