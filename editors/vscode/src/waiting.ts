const MOST_SERVER_MS = 30_000;

/** Whether the work ends, well or badly, in that time. By default, false if the server seems to hang. */
export function inTime(work: Promise<unknown>, ms = MOST_SERVER_MS): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void Promise.allSettled([work]).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
