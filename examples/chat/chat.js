const user = new URLSearchParams(location.search).get("user") ?? "guest";
const [heading] = document.getElementsByTagName("h1");
const [list] = document.getElementsByTagName("ul");
const [form] = document.getElementsByTagName("form");
const [field] = document.getElementsByTagName("input");

heading.textContent = document.title = `Chat as ${user}`;

new EventSource(`messages?${new URLSearchParams({ user })}`).onmessage = (event) => {
  /** @type {{from: string, text: string}[]} */
  const messages = JSON.parse(event.data);
  list.replaceChildren(...messages.map(({ from, text }) => Object.assign(document.createElement("li"), { textContent: `${from}: ${text}` })));
};

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void fetch("messages", { method: "POST", body: new URLSearchParams({ from: user, text: field.value }) });
  field.value = "";
});
