// Follows the steps that lead from one view to the next.

/** @import { Alteration, Entity, Movement, Place, Step, View } from "../link/protocol.js" */

/**
 * @param {View} view It is changed in place.
 * @param {Step} step
 */
export function follow(view, step) {
  switch (step.kind) {
    case "turn":
      return void Object.assign(view, { turn: step.turn, active: step.active });
    case "result":
      return void Object.assign(view, { over: step.over, winners: step.winners });
    case "made":
    case "revealed":
    case "moved":
    case "removed":
    case "forgotten":
      return move(view, step);
    case "shuffled":
    case "became":
    case "seat":
    case "effects":
    case "field":
    case "field_hidden":
    case "tag": {
      const entity = view.entities[step.subject.handle ?? 0];
      return entity && alter(entity, step);
    }
  }
}

/**
 * @param {View} view
 * @param {Movement} step
 */
function move(view, { kind, subject, origin, place, entities }) {
  const handle = subject?.handle ?? 0;
  take(view, kind === "revealed" || kind === "forgotten" ? place : origin);
  if (kind === "removed" || kind === "forgotten") drop(view, handle);
  for (const entity of entities ?? []) view.entities[entity.handle] = structuredClone(entity);
  const owner = place && view.entities[place.owner];
  if (owner)
    (owner.piles[place.pile] ??= []).splice(place.position, 0, kind === "forgotten" ? 0 : handle);
}

/**
 * @param {View} view
 * @param {Place | null | undefined} place
 */
function take(view, place) {
  const piles = place && view.entities[place.owner]?.piles;
  if (!piles) return;
  piles[place.pile]?.splice(place.position, 1);
  if (piles[place.pile]?.length === 0) delete piles[place.pile];
}

/**
 * @param {View} view
 * @param {number} handle
 */
function drop(view, handle) {
  const inside = Object.values(view.entities[handle]?.piles ?? {}).flat();
  delete view.entities[handle];
  for (const it of inside) drop(view, it);
}

/**
 * @param {Entity} entity
 * @param {Alteration} step
 */
function alter(entity, { kind, name, new: value }) {
  if (kind === "shuffled" && value.length > 0) entity.piles[name] = [...value];
  else if (kind === "became") entity.card = value;
  else if (kind === "seat") entity.seat = value;
  else if (kind === "effects") entity.effects = value;
  else if (kind === "tag")
    entity.tags = [...entity.tags.filter((it) => it !== name), ...(value ? [name] : [])];
  else if (kind === "field" && value) entity.fields[name] = value;
  else if (kind !== "shuffled") delete entity.fields[name];
}
