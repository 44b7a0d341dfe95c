// What the server says about its world before any login. It is null if the server did not answer.
export const about = fetch("about")
  .then((answer) => answer.json())
  .catch(() => null);
