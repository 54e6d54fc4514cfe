// Every page works without this. It adds buttons that copy, and keeps the fleet up to date.
"use strict";

if (navigator.clipboard) {
  for (const block of document.querySelectorAll(".copyable")) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(block.querySelector("code").textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    block.prepend(button);
  }
}

// replace keeps the reader's place: the focus, and how far the table is scrolled.
function replace(shown, next) {
  const focused = shown.contains(document.activeElement) ? document.activeElement : null;
  const { scrollLeft = 0, scrollTop = 0 } = shown.querySelector("#matrix") ?? {};
  shown.replaceWith(next);
  next.querySelector("#matrix")?.scrollTo(scrollLeft, scrollTop);
  if (focused) {
    const same = (other) => (focused.id ? other.id === focused.id : other.href === focused.href);
    [...next.querySelectorAll("a, [tabindex]")].find(same)?.focus({ preventScroll: true });
  }
}

async function follow(control) {
  const [box, label] = control.children;
  const interval = 1500;
  control.hidden = false;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, interval));
    if (!box.checked || document.hidden) continue;
    const shown = document.getElementById("live");
    const answer = await fetch(location.href, { headers: { "Windlass-Shown": shown.dataset.version } }).catch(() => null);
    if (answer?.status === 401) {
      // The session has ended. Loading the page renews it by way of Keycloak.
      return location.reload();
    }
    label.textContent = answer?.ok ? "Follow changes" : "Follow changes (no answer; this may be out of date)";
    const text = answer?.status === 200 && (await answer.text().catch(() => ""));
    const next = text && new DOMParser().parseFromString(text, "text/html").getElementById("live");
    if (next) replace(shown, next);
  }
}

document.querySelectorAll(".following").forEach(follow);
