"use client";
import { saved } from "./api.js";
// instrumentation-client.js is enough for an app. This import is the one that the server evaluates.
import "@maple-kit/mock/install";
import { activeRecipe } from "@maple-kit/mock";
import { MapleMock } from "@maple-kit/mock/react";
import { useEffect, useState } from "react";

export default function Page() {
  const [items, setItems] = useState();
  useEffect(() => {
    saved("/api/items.json").then(async (response) => setItems((await response.json()).items));
  }, []);
  if (!items) return <p>Not loaded yet</p>;
  return (
    <h1 title={activeRecipe()?.request}>
      {items.length} listed
      <MapleMock />
    </h1>
  );
}
