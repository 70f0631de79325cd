/** Web apps as a `KindPage`. */
import type { KindPage } from "../../page/contract";
import { stage } from "./stage";

export const web: KindPage = { stage };
