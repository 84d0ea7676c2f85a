// Where a browser departs from the standard in a way that no page could want, and a request that we take over
// follows the standard. With no recipe there is no exception.

const REOPENED = { "XHR: open in readystatechange at state 2": "the old answer leaks into the reopened request" };
const EMPTY_BUFFER = "a failed request has an empty ArrayBuffer, not null";
const OLD_TOTAL = "the events that follow count from zero but keep the old total";
const REASON_LOST = "an abort's reason is replaced by an AbortError";

/** By browser, a scenario and what that browser does in it. */
export const DEPARTURES = {
  chromium: REOPENED,
  firefox: {
    "XHR: abort before send, and after the end": "an abort before send cancels the request that follows",
    "XHR: abort in readystatechange at state 3": OLD_TOTAL,
    "XHR: open in readystatechange at state 3": OLD_TOTAL,
    "XHR: open in readystatechange at state 4": OLD_TOTAL,
    "XHR: each responseType [offline]": EMPTY_BUFFER,
    "XHR: each responseType [a refusing origin]": EMPTY_BUFFER,
  },
  webkit: {
    ...REOPENED,
    "fetch: abort between the headers and the body": REASON_LOST,
    "fetch: abort with a reason": REASON_LOST,
    "fetch: abort later, with a reason": REASON_LOST,
    "fetch: abort through the Request's signal": REASON_LOST,
    "fetch: a timeout signal": REASON_LOST,
    "fetch: an abort cancels the stream that is being sent": "it cannot send a stream",
    "fetch: the body after a clone": "a Response that was constructed keeps its first stream",
    "XHR: abort in readystatechange at state 2": "the aborted request still collects its text",
    "XHR: abort in readystatechange at state 3": OLD_TOTAL,
    "XHR: overrideMimeType": "JSON is decoded by the charset, not as UTF-8",
    "XHR: a timeout set after send": "it never fires",
  },
};
