// For a page: reads by POST, through the services' own clients, all aimed at the page's origin.
import { initializeApp } from "@firebase/app";
import { collection, connectFirestoreEmulator, getDocs, getFirestore, query, where } from "@firebase/firestore/lite";
import { OFREPWebProvider } from "@openfeature/ofrep-web-provider";
import { liteClient } from "algoliasearch/lite";

const algolia = liteClient("APP", "public", { hosts: [{ url: location.host, protocol: "http", accept: "readWrite" }] });
const firestore = getFirestore(initializeApp({ projectId: "shop" }));
connectFirestoreEmulator(firestore, location.hostname, Number(location.port));

/** Asks each service about a word, and gives what they found. */
export async function read(word) {
  const { results } = await algolia.search({ requests: [{ indexName: "shop", query: word }] });
  const { docs } = await getDocs(query(collection(firestore, "teams"), where("name", "==", word)));
  const flags = new OFREPWebProvider({ baseUrl: location.origin, pollInterval: 0, cacheMode: "disabled" });
  await flags.initialize({ targetingKey: word });
  return [results[0].hits[0].objectID, docs[0].id, flags.resolveBooleanEvaluation("beta", false, {}).value];
}
