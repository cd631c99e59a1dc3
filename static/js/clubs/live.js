// Keeps a club's page in step with the server.
import { $, all, ask, json, refresh, say } from "../web/dom.js";

const report = (message) => Object.assign($("#connection"), { textContent: message, hidden: !message });

// An earlier sitting that was unfolded stays so.
async function show() {
  const open = all("details[id][open]").map((each) => each.id);
  await refresh();
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
}

let timer;
async function poll() {
  clearTimeout(timer);
  try {
    const asked = json("#club");
    const { version, problems } = await (await ask(asked.poll)).json();
    if (version !== asked.version) await show();
    // If the members' link was replaced, the pages of a card and of the organiser have just brought the new one.
    report(problems && json("#club").poll === asked.poll ? problems[0].message : "");
  } catch {
    report(say("offline"));
  }
  clearTimeout(timer);
  timer = setTimeout(poll, document.hidden ? 30_000 : 2000);
}

addEventListener("online", poll);
addEventListener("pageshow", poll);
document.addEventListener("visibilitychange", poll);
