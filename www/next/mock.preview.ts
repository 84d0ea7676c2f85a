import { installMock } from "@maple-kit/mock";

installMock({ route: "/api/maple" });
