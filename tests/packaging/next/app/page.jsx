"use client";
// instrumentation-client.js is enough for an app. This import is the one that the server evaluates.
import "@maple-kit/mock/install";
import { useEffect, useState } from "react";

export default function Page() {
  const [items, setItems] = useState();
  useEffect(() => {
    fetch("/api/items.json").then(async (response) => setItems((await response.json()).items));
  }, []);
  return items ? <h1>{items.length} listed</h1> : <p>Not loaded yet</p>;
}
