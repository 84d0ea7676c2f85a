import { MapleServerCalls } from "@maple-kit/mock/server";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        {children}
        <MapleServerCalls />
      </body>
    </html>
  );
}
