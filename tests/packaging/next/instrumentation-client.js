import "@maple-kit/mock/install";
