import { MapleServerCalls } from "@maple-kit/mock/server";
import { Suspense } from "react";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <Suspense>{children}</Suspense>
        <MapleServerCalls />
      </body>
    </html>
  );
}
