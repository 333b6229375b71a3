interface Address {
  before: string;
  host: string;
  after: string;
}

/** An address as a browser reads it, so that neither a user name nor look-alike letters can pass for its host. */
export function splitAddress(address: string): Address {
  const whole = { before: address, host: '', after: '' };
  try {
    const { href, protocol, host, username, password } = new URL(address);
    if (!host) return whole;
    const start = username || password ? href.indexOf('@') + 1 : `${protocol}//`.length;
    return { before: href.slice(0, start), host, after: href.slice(start + host.length) };
  } catch {
    // Rust refuses to open what is not an address.
    return whole;
  }
}
