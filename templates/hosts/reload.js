// Added to each page by `faultbook serve --watch`. `served` is the build that the page came from.
(served, address) => {
  let events;
  const receive = ({ data }) => {
    const { build, failure } = JSON.parse(data);
    if (build !== served) return location.reload();
    document.getElementById("faultbook-failure")?.remove();
    if (!failure) return;
    const panel = Object.assign(document.createElement("pre"), { id: "faultbook-failure", textContent: failure });
    panel.setAttribute("role", "alert");
    panel.style.cssText =
      "position:fixed;inset:auto 0 0;z-index:1000;max-height:50vh;overflow:auto;margin:0;padding:16px;" +
      "border-top:4px solid #e5484d;background:#1c1c1f;color:#fff;font:13px/1.5 monospace;white-space:pre-wrap";
    document.body.append(panel);
  };
  // A browser has six connections to a host, so hidden tabs give theirs back.
  const follow = () => {
    events?.close();
    if (!document.hidden) (events = new EventSource(address)).onmessage = receive;
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}
