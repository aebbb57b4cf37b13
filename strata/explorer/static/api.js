// Calls to the JSON API.

export async function call(route, parameters = {}, options = {}) {
  const response = await fetch(`api/${route}?${new URLSearchParams(parameters)}`, options);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const send = (route, body) => call(route, {}, { method: "POST", body: JSON.stringify(body) });
export const get = async (route, parameters) => (await call(route, parameters)).json();
export const post = async (route, body) => (await send(route, body)).json();

export async function change(route, body) {
  await post(route, body);
  dispatchEvent(new Event("changing"));
}
