// The page's start, when a server is behind it.

import { start } from "./app.js";
import { openSocket } from "./link/socket.js";

await start(openSocket);
