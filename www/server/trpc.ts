// The customers page's tRPC router. superjson carries its dates.
import { initTRPC, TRPCError } from "@trpc/server";
import superjson from "superjson";
import { z } from "zod";
import type { Data } from "./data.ts";

const t = initTRPC.context<Data>().create({ transformer: superjson, isDev: false });

export const router = t.router({
  customer: {
    list: t.procedure.query(({ ctx }) => ({ items: ctx.customers, total: ctx.customers.length })),
    star: t.procedure.input(z.object({ id: z.string(), starred: z.boolean() })).mutation(({ ctx, input }) => {
      const customer = ctx.customers.find(({ id }) => id === input.id);
      if (!customer) throw new TRPCError({ code: "NOT_FOUND" });
      return Object.assign(customer, input);
    }),
  },
  renewal: {
    upcoming: t.procedure.query(({ ctx }) =>
      ctx.customers
        .slice(0, 4)
        .map(({ id, name, renewsAt, seatCount }) => ({ id, name, renewsAt, amount: seatCount * 144 })),
    ),
  },
});

export type Router = typeof router;
