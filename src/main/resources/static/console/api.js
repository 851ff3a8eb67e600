// Calls to the daemon, and the token that goes with them.

const TOKEN = 'tandem.token';

export const token = () => sessionStorage.getItem(TOKEN);

export const keepToken = (value) => sessionStorage.setItem(TOKEN, value);

/** Loading the page anew leaves nothing in memory that the token has fetched. */
export function signOut() {
  sessionStorage.removeItem(TOKEN);
  location.reload();
}

/** A path under a job. A parameter may be a list; empty ones are left out. */
export function jobPath(job, rest, parameters = {}) {
  const query = new URLSearchParams(
    Object.entries(parameters).flatMap(([name, values]) => [values].flat().filter(Boolean).map((one) => [name, one])));
  return `jobs/${encodeURIComponent(job)}/${rest}${query.size ? `?${query}` : ''}`;
}

/** Row values arrive as JSON strings, so parsing rounds none. A failure has a `status` if anything answered. */
export async function call(method, path, { bearer = token(), patience } = {}) {
  let response, text;
  try {
    response = await fetch(`api/v1/${path}`, {
      method,
      headers: { Authorization: `Bearer ${bearer}`, Accept: 'application/json' },
      signal: patience && AbortSignal.timeout(patience),
    });
    text = await response.text();
  } catch {
    throw new Error(method === 'GET'
      ? 'The daemon gave no answer.'
      : 'The daemon gave no answer. It may have acted all the same, so look before you try again.');
  }
  const body = parsed(text);
  if (response.ok && body !== undefined) return body;
  const message = body?.message ?? `The answer, with status ${response.status}, is not the daemon's.`;
  throw Object.assign(new Error(message), { status: response.status });
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    // A proxy's error page.
    return undefined;
  }
}
