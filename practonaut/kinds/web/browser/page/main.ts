/** Runs in every document before the app's own scripts. Python calls what `api` lists. */
import { activity, nextFrame, settle, trackActivity } from "./activity";
import { aim, cornerOf, locate } from "./aiming";
import { keepClipboardPrivate, paste } from "./clipboard";
import { controlAt, cursorAt, focusedControl, isWithin, textsLike } from "./finding";
import { choose, dropFile, focus, giveFile, optionsOf, prepareFill, scrollToEnd } from "./forms";
import { elementOf } from "./ids";
import { read } from "./reading";
import { openSelectsInPage } from "./selects";
import { readStorage, restoreStorage, saveStorage } from "./storage";

const api = {
  activity,
  aim,
  catchUpOnTimers: () => activity.lateTimers.catchUp(),
  choose,
  controlAt,
  cornerOf,
  cursorAt,
  dropFile,
  elementOf,
  focus,
  focusedControl,
  giveFile,
  isWithin,
  locate,
  nextFrame,
  optionsOf,
  paste,
  prepareFill,
  read,
  readStorage,
  restoreStorage,
  saveStorage,
  scrollToEnd,
  settle,
  textsLike,
};

Object.defineProperty(window, "__practonaut", { value: api, configurable: true });
trackActivity();
keepClipboardPrivate();
openSelectsInPage();
