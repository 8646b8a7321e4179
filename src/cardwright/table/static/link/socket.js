// The only code that touches the network. Any other ordered channel of texts can take its place.

/**
 * @typedef {{ send(text: string): void, close(): void }} Channel
 * @typedef {{ opened(): void, received(text: string): void, closed(): void }} ChannelEvents
 * @typedef {(events: ChannelEvents) => Channel} OpenChannel
 */

/** @type {OpenChannel} */
export function openSocket(events) {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  socket.onopen = events.opened;
  socket.onmessage = (message) => events.received(message.data);
  socket.onclose = events.closed;
  return {
    send: (text) => socket.send(text),
    // A dead peer never answers the closing handshake, so this does not wait for it.
    close() {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      events.closed();
    },
  };
}
