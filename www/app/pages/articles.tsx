// The help centre: a Relay connection through Apollo's normalised cache, and a mutation.
import { gql, type TypedDocumentNode } from "@apollo/client";
import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import type { Article, Data } from "../../server/data.ts";
import { apollo } from "../api.ts";
import { counted, number } from "../format.ts";
import { Blank, Heading, Loaded, Refusal } from "../parts.tsx";

interface Connection {
  totalCount: number;
  edges: { node: Article }[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const ARTICLES: TypedDocumentNode<{ articles: Connection }, { after: string | null }> = gql`
  query Articles($after: String) {
    articles(first: 5, after: $after) {
      totalCount
      edges {
        cursor
        node {
          id
          title
          summary
          voteCount
          topic {
            id
            name
          }
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`;
const TOPICS: TypedDocumentNode<Pick<Data, "topics">, Record<string, never>> = gql`
  query Topics {
    topics {
      id
      name
    }
  }
`;
const VOTE: TypedDocumentNode<unknown, { id: string }> = gql`
  mutation VoteHelpful($id: ID!) {
    voteHelpful(id: $id) {
      id
      voteCount
    }
  }
`;

function dataOf<T>({ data }: { data?: T }): T {
  if (!data) throw new Error("The answer has no data");
  return data;
}

function Row({ article, onVote }: { article: Article; onVote: () => void }) {
  return (
    <li>
      <div className="grow">
        <strong className="clip">{article.title}</strong>
        <p className="muted">{article.summary ?? "No summary yet."}</p>
        <small className="clip muted">{article.topic.name}</small>
      </div>
      <button onClick={onVote}>Helpful · {number(article.voteCount)}</button>
    </li>
  );
}

function Topics() {
  const topics = useQuery({
    queryKey: ["topics"],
    queryFn: async () => dataOf(await apollo.query({ query: TOPICS })).topics,
  });
  return (
    <section className="card" aria-label="Topics">
      <h2 className="bar">Topics</h2>
      <Loaded query={topics} lines={4}>
        {(items) =>
          items.length === 0 ? (
            <Blank title="No topics">Topics group related articles.</Blank>
          ) : (
            <ul className="rows">
              {items.map(({ id, name }) => (
                <li key={id}>{name}</li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}

export function Articles() {
  const articles = useInfiniteQuery({
    queryKey: ["articles"],
    queryFn: async ({ pageParam }) =>
      dataOf(await apollo.query({ query: ARTICLES, variables: { after: pageParam } })).articles,
    initialPageParam: null as string | null,
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    select: ({ pages }) => ({ total: pages[0]?.totalCount ?? 0, edges: pages.flatMap(({ edges }) => edges) }),
  });
  const vote = useMutation({
    mutationFn: (id: string) => apollo.mutate({ mutation: VOTE, variables: { id } }),
    onSuccess: () => articles.refetch(),
  });
  return (
    <>
      <Heading title="Articles" />
      <Refusal error={vote.error ?? (articles.isFetchNextPageError ? articles.error : null)} />
      <div className="split">
        <section className="card" aria-label="Articles">
          <Loaded query={articles} lines={8}>
            {({ total, edges }) =>
              edges.length === 0 ? (
                <Blank title="No articles yet">Answer a question once, and link to it from then on.</Blank>
              ) : (
                <>
                  <h2 className="bar">{counted(total, "article")}</h2>
                  <ul className="rows">
                    {edges.map(({ node }) => (
                      <Row key={node.id} article={node} onVote={() => vote.mutate(node.id)} />
                    ))}
                  </ul>
                </>
              )
            }
          </Loaded>
          {articles.hasNextPage && (
            <div className="bar">
              <button disabled={articles.isFetching} onClick={() => void articles.fetchNextPage()}>
                Show more
              </button>
            </div>
          )}
        </section>
        <Topics />
      </div>
    </>
  );
}
