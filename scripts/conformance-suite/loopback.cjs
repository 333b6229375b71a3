// The suite's servers would listen on every interface. They also read their port straight after `listen`,
// so the address goes in by a way that needs no look-up.
const { Server, _createServerHandle } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  const handle = _createServerHandle('127.0.0.1', Number(port), 4);
  return listen.call(this, handle, ...rest.filter((argument) => typeof argument === 'function'));
};
