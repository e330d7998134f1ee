// Sends texts and files to the server, and holds the results. All their HTML is made there.
const byId = (id) => document.getElementById(id);
const index = document.querySelector(".index");
const progress = document.querySelector("progress");
const BUSY_RETRIES = 60;

// The check that is on show: {input, options, entries, shown, stop}.
let run = null;

function chosenOptions() {
  const [model, rate, ignore] = ["model", "rate", "ignore"].map((id) => byId(id).value);
  return { model, false_positive_rate: Number(rate), ignore };
}

async function post(own, path, fields) {
  const headers = byId("token") ? { Authorization: `Bearer ${byId("token").value.trim()}` } : {};
  const all = { ...own.options, ...fields };
  let body;
  if (fields.file) {
    body = new FormData();
    for (const [name, value] of Object.entries(all)) body.append(name, value);
  } else {
    body = JSON.stringify(all);
    headers["Content-Type"] = "application/json";
  }
  for (let tries = 0; ; tries++) {
    const request = { method: "POST", headers, body, signal: own.stop.signal };
    const response = await fetch(`page/${path}`, request).catch(() => {
      throw new Error("This could not be sent. Is whowrote still running?");
    });
    const reply = await response.json();
    if (response.ok) return reply;
    if (response.status !== 503 || tries === BUSY_RETRIES) throw new Error(reply.error);
    await new Promise((wake) => setTimeout(wake, 1000 * response.headers.get("Retry-After")));
  }
}

async function checkFile(own, file) {
  try {
    const { largest, refusal } = byId("files").dataset;
    if (file.size > largest) throw new Error(refusal);
    return await post(own, "file", { file });
  } catch (error) {
    return post(own, "failure", { source: file.name, error: error.message });
  }
}

function add(own, entries) {
  for (const entry of entries) {
    index.tBodies[0].insertAdjacentHTML("beforeend", entry.row_html);
    const link = index.tBodies[0].lastElementChild.querySelector("a");
    const number = own.entries.push(entry) - 1;
    link?.addEventListener("click", (event) => {
      event.preventDefault();
      index.querySelector("[aria-current]")?.removeAttribute("aria-current");
      link.ariaCurrent = "true";
      show(own.entries[number]);
    });
  }
}

function show(entry) {
  run.shown = entry;
  byId("shown").innerHTML = entry.html;
  enableSentences(byId("shown"));
  byId("result").hidden = false;
  byId("back").hidden = byId("batch").hidden;
  byId("shown").firstElementChild.focus({ preventScroll: true });
  byId("result").scrollIntoView();
}

function summarise(own, entries) {
  return post(own, "summary", { rows: entries.map((entry) => entry.row) });
}

async function checkFiles(own, files) {
  progress.max = files.length;
  files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const [done, file] of files.entries()) {
    if (files.length > 1) progress.value = done;
    byId("status").textContent = `Checking ${done + 1} of ${files.length}: ${file.name}`;
    add(own, await checkFile(own, file));
    byId("batch").hidden = files.length === 1;
  }
}

async function finish(own) {
  if (own.entries.length === 1 && own.entries[0].html) return show(own.entries[0]);
  const summary = await summarise(own, own.entries);
  byId("tally").textContent = summary.tally;
  byId("false-flags").textContent = summary.false_flags;
  byId("batch").hidden = byId("batch-downloads").hidden = false;
}

function clear() {
  run?.stop.abort();
  for (const id of ["error", "batch", "batch-downloads", "result"]) byId(id).hidden = true;
  for (const id of ["tally", "false-flags", "shown"]) byId(id).replaceChildren();
  for (const heading of index.tHead.rows[0].cells) heading.ariaSort = null;
  index.tBodies[0].replaceChildren();
  progress.removeAttribute("value");
}

function complain(error) {
  byId("error").textContent = error.message;
  byId("error").hidden = false;
  byId("error").scrollIntoView({ block: "nearest" });
}

// `input` is a text or a list of files.
async function check(input) {
  clear();
  const own = { input, options: chosenOptions(), entries: [], stop: new AbortController() };
  run = own;
  byId("working").hidden = false;
  byId("status").textContent = "Checking\u2026";
  try {
    if (typeof input === "string") add(own, await post(own, "text", { text: input }));
    else await checkFiles(own, input);
    await finish(own);
  } catch (error) {
    if (run === own) complain(error);
  }
  if (run !== own) return;
  byId("working").hidden = true;
  byId("status").textContent = "";
}

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function saveReport(name, entries) {
  const shell = (await summarise(run, entries)).report;
  const report = new DOMParser().parseFromString(shell, "text/html");
  const documents = report.getElementById("documents");
  for (const [number, entry] of entries.entries()) {
    documents.insertAdjacentHTML("beforeend", entry.html);
    if (entry.html) documents.lastElementChild.id = `document-${number}`;
  }
  save(name, "text/html", `<!DOCTYPE html>\n${report.documentElement.outerHTML}`);
}

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const found = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!found.length) return files;
    for (const child of found) {
      if (!/^(\.|~\$|__MACOSX$)/.test(child.name)) files.push(...(await filesUnder(child)));
    }
  }
}

async function droppedFiles({ items }) {
  const groups = [...items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : item.getAsFile();
  });
  return (await Promise.all(groups)).flat();
}

function on(target, type, action) {
  target.addEventListener(type, async (event) => {
    try {
      await action(event);
    } catch (error) {
      complain(error);
    }
  });
}

on(byId("form"), "submit", (event) => {
  event.preventDefault();
  if (!byId("text").value.trim()) throw new Error("Paste a text first, or choose files.");
  return check(byId("text").value);
});
on(byId("text"), "keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) byId("form").requestSubmit();
});
on(byId("choose"), "click", () => byId("files").click());
on(byId("files"), "change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) return check(files);
});
for (const id of ["model", "rate"]) on(byId(id), "change", () => run && check(run.input));

on(document, "dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
on(document, "dragleave", () => document.body.classList.remove("dropping"));
on(document, "drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const files = await droppedFiles(event.dataTransfer);
  if (!files.length) throw new Error("That folder is empty.");
  await check(files);
});

on(byId("back"), "click", () => index.querySelector("[aria-current]").focus());
on(byId("download"), "click", () => {
  const name = run.shown.row.source.replace(/\.\w+$/, "");
  return saveReport(`${name} - report.html`, [run.shown]);
});
on(byId("download-all"), "click", () => saveReport("whowrote report.html", run.entries));
on(byId("download-csv"), "click", async () => {
  save("whowrote.csv", "text/csv", (await summarise(run, run.entries)).csv);
});
