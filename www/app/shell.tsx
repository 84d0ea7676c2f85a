// What every page shares: the navigation, and which page an address shows.
import { Link, Route, Switch, useLocation } from "wouter";
import { Articles } from "./pages/articles.tsx";
import { Customers } from "./pages/customers.tsx";
import { NewTicket } from "./pages/new-ticket.tsx";
import { TicketDetail } from "./pages/ticket.tsx";
import { Tickets } from "./pages/tickets.tsx";
import { Heading } from "./parts.tsx";

const SECTIONS = [
  ["/tickets", "Tickets", "REST"],
  ["/customers", "Customers", "tRPC"],
  ["/articles", "Articles", "GraphQL"],
] as const;

export function Shell() {
  const [path] = useLocation();
  return (
    <div className="shell">
      <header className="side">
        <p className="brand">
          <img src="/icon.svg" alt="" width="26" height="26" /> Harbor Desk
        </p>
        <nav aria-label="Sections">
          {SECTIONS.map(([href, name, protocol]) => (
            <Link key={href} href={href} aria-current={path.startsWith(href) ? "page" : undefined}>
              {name} <small>{protocol}</small>
            </Link>
          ))}
        </nav>
        <p className="tip">
          Press <kbd>m</kbd> to see this page in another state.
        </p>
      </header>
      <main>
        <Switch>
          <Route path="/tickets" component={Tickets} />
          <Route path="/tickets/:id">{({ id }) => <TicketDetail id={id} />}</Route>
          <Route path="/new" component={NewTicket} />
          <Route path="/customers" component={Customers} />
          <Route path="/articles" component={Articles} />
          <Route>
            <Heading title="There is no page here" />
          </Route>
        </Switch>
      </main>
    </div>
  );
}
