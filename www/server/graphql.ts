// The help centre's GraphQL schema, with a Relay connection for its articles.
import { buildSchema, graphql } from "graphql";
import { z } from "zod";
import type { Data } from "./data.ts";

const schema = buildSchema(`
  type Topic { id: ID!, name: String! }
  type Article { id: ID!, title: String!, summary: String, topic: Topic!, voteCount: Int! }
  type ArticleEdge { cursor: String!, node: Article! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type ArticleConnection { totalCount: Int!, edges: [ArticleEdge!]!, pageInfo: PageInfo! }
  type Query { topics: [Topic!]!, articles(first: Int!, after: String): ArticleConnection! }
  type Mutation { voteHelpful(id: ID!): Article! }
`);

const Operation = z.object({
  query: z.string(),
  operationName: z.string().nullish(),
  variables: z.record(z.string(), z.unknown()).nullish(),
});

const resolvers = ({ articles, topics }: Data) => ({
  topics,
  articles({ first, after }: { first: number; after?: string }) {
    const start = articles.findIndex(({ id }) => id === after) + 1;
    const edges = articles.slice(start, start + first).map((node) => ({ cursor: node.id, node }));
    const pageInfo = { hasNextPage: start + first < articles.length, endCursor: edges.at(-1)?.cursor };
    return { totalCount: articles.length, edges, pageInfo };
  },
  voteHelpful({ id }: { id: string }) {
    const article = articles.find((each) => each.id === id);
    if (!article) throw new Error("No such article");
    article.voteCount += 1;
    return article;
  },
});

/** Runs the operation in a request's body. */
export function answerGraphql(data: Data, body: unknown) {
  const { query, operationName, variables } = Operation.parse(body);
  return graphql({ schema, source: query, operationName, variableValues: variables, rootValue: resolvers(data) });
}
