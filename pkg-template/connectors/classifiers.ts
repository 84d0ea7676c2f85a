import { lasting, run } from "../wasm/server.js";
import type { MockPlan, PlannedCall, PlannedFlag, PlanQuestion } from "../generated/types.js";
import type { MockPlanRequest } from "../route/plan-options.js";

export type { MockPlan, PlannedCall, PlannedFlag } from "../generated/types.js";
export type { ClassifierConnector, MockPlanRequest } from "../route/plan-options.js";

export type MockPlanState = MockPlan["state"];

export interface BuiltInClassifier {
  name: string;
  plan(request: MockPlanRequest): Promise<MockPlan>;
}

/** Gives a vector for each text, all of one length. */
export type Embed = (
  texts: string[],
  terms: { signal?: AbortSignal },
) => Promise<ArrayLike<number>[]> | ArrayLike<number>[];

export interface EmbeddingOptions {
  /** A model's name on the Hugging Face hub, or its folder; `Xenova/all-MiniLM-L6-v2` by default. */
  model?: string;
  /** Where a downloaded model is kept. */
  cacheDir?: string;
  /** The host's own model, instead of `@huggingface/transformers`. */
  embed?: Embed;
}

const planners = lasting((server) => new server.Planners());

/** What each state means, and `none`, for a classifier that asks a model. */
export const MOCK_PLAN_STATE_DESCRIPTIONS: Readonly<Record<MockPlanState, string>> = planners().descriptions();
/** What a plan's `state` can be, in the order that breaks ties. */
export const MOCK_PLAN_STATES = Object.keys(MOCK_PLAN_STATE_DESCRIPTIONS) as readonly MockPlanState[];

/** A plan's state, distribution and confidence, from how much speaks for each state. */
export const stateFromWeights = (
  weights: Partial<Record<MockPlanState, number>>,
): Pick<MockPlan, "state" | "distribution" | "confidence"> => planners().weigh(weights);

/** A verdict on a call, concerned from a `p` of one half. */
export const plannedCall = (key: string, p: number): PlannedCall => planners().call(key, p);

/** A verdict on a flag, concerned from a `p` of one half. */
export const plannedFlag = (key: string, value: unknown, p: number): PlannedFlag => planners().flag(key, value, p);

/** The sentence less the listed role and flags that it names. */
export const withoutLayers = (question: Pick<PlanQuestion, "request"> & Partial<PlanQuestion>): string =>
  planners().withoutLayers({ calls: [], ...question });

/** Plans by a word list, with no model and no network. */
export const keywordClassifier = (): BuiltInClassifier => ({
  name: "keyword",
  plan: async (request) => planners().keywords(request),
});

/** Plans by the keywords, and asks a local embedding model about the words that they do not know. */
export function embeddingClassifier(options: EmbeddingOptions = {}): BuiltInClassifier {
  const embed = options.embed ?? transformers(options);
  const embedder = lasting((server) => new server.Embedder(embed));
  return { name: "embedding", plan: (request) => run(() => embedder().plan(request)) };
}

function transformers({ model = "Xenova/all-MiniLM-L6-v2", cacheDir }: EmbeddingOptions): Embed {
  // In a variable, so that a host's bundler does not look for a peer that it may not have.
  const peer = "@huggingface/transformers";
  const load = async () => {
    const library = await import(/* webpackIgnore: true */ /* @vite-ignore */ peer).catch((cause: unknown) => {
      throw Object.assign(new Error(`embeddingClassifier needs the package ${peer}, or an embed function`), { cause });
    });
    return library.pipeline("feature-extraction", model, { dtype: "q8", cache_dir: cacheDir });
  };
  let loading: ReturnType<typeof load> | undefined;
  return async (texts) => {
    const extract = await (loading ??= load()).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    // One at a time: in a batch, a quantised model's vector depends on the other texts.
    const vectors = [];
    for (const text of texts) vectors.push((await extract(text, { pooling: "mean", normalize: true })).data);
    return vectors;
  };
}
