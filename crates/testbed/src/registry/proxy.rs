//! A loopback proxy that speaks HTTP `CONNECT`, SOCKS 4 and SOCKS 5 on one port.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::listener::Listener;
use super::web_server::read_request;

/// Connects every client to one server, whichever host the client asks for. It stops when dropped.
pub struct Proxy {
    listener: Listener,
    tunnels: Arc<Mutex<Vec<String>>>,
}

type Client = BufReader<TcpStream>;

impl Proxy {
    pub(super) fn start(target: SocketAddr) -> Self {
        let tunnels = Arc::<Mutex<Vec<String>>>::default();
        let log = Arc::clone(&tunnels);
        let listener = Listener::start("127.0.0.1", move |stream| {
            let mut client = BufReader::new(stream);
            let tunnel = match client.fill_buf()?.first() {
                Some(4) => accept_socks4(&mut client),
                Some(5) => accept_socks5(&mut client),
                _ => accept_connect(&mut client),
            }?;
            log.lock().expect("no holder panics").push(tunnel);
            relay(client, TcpStream::connect(target)?)
        });
        Self { listener, tunnels }
    }

    /// `127.0.0.1:PORT`.
    pub fn address(&self) -> String {
        self.listener.address.to_string()
    }

    /// The distinct tunnels since the last call, each as `PROTOCOL [USER:PASSWORD@]HOST:PORT`.
    pub fn take_tunnels(&self) -> Vec<String> {
        let mut tunnels = std::mem::take(&mut *self.tunnels.lock().expect("no holder panics"));
        tunnels.sort();
        tunnels.dedup();
        tunnels
    }
}

fn accept_connect(client: &mut Client) -> io::Result<String> {
    let request = read_request(client)?;
    let login = request.headers.get("proxy-authorization").map(|value| {
        let decoded = BASE64_STANDARD.decode(value.trim_start_matches("Basic "));
        format!("{}@", String::from_utf8_lossy(&decoded.unwrap_or_default()))
    });
    client.get_mut().write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    Ok(format!(
        "http {}{}",
        login.unwrap_or_default(),
        request.path
    ))
}

fn accept_socks4(client: &mut Client) -> io::Result<String> {
    let [_version, _command] = read(client)?;
    let port = u16::from_be_bytes(read(client)?);
    let host = Ipv4Addr::from(read::<4>(client)?);
    client.skip_until(0)?;
    client.get_mut().write_all(&[0, 90, 0, 0, 0, 0, 0, 0])?;
    Ok(format!("socks4 {host}:{port}"))
}

fn accept_socks5(client: &mut Client) -> io::Result<String> {
    const PASSWORD_METHOD: u8 = 2;
    const IPV4_ADDRESS: u8 = 1;

    let [_version] = read(client)?;
    let mut login = String::new();
    if read_counted(client)?.contains(char::from(PASSWORD_METHOD)) {
        client.get_mut().write_all(&[5, PASSWORD_METHOD])?;
        let [_version] = read(client)?;
        login = format!("{}:{}@", read_counted(client)?, read_counted(client)?);
        client.get_mut().write_all(&[1, 0])?;
    } else {
        client.get_mut().write_all(&[5, 0])?;
    }
    let host = match read(client)? {
        [_, _, _, IPV4_ADDRESS] => Ipv4Addr::from(read::<4>(client)?).to_string(),
        _ => read_counted(client)?,
    };
    let port = u16::from_be_bytes(read(client)?);
    (client.get_mut()).write_all(&[5, 0, 0, IPV4_ADDRESS, 0, 0, 0, 0, 0, 0])?;
    Ok(format!("socks5 {login}{host}:{port}"))
}

fn read<const N: usize>(client: &mut Client) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    client.read_exact(&mut bytes).map(|()| bytes)
}

/// Reads a length byte and that many more.
fn read_counted(client: &mut Client) -> io::Result<String> {
    let [length] = read(client)?;
    io::read_to_string(client.take(length.into()))
}

fn relay(mut client: Client, mut server: TcpStream) -> io::Result<()> {
    let (mut to_client, mut to_server) = (client.get_ref().try_clone()?, server.try_clone()?);
    thread::spawn(move || io::copy(&mut client, &mut to_server));
    io::copy(&mut server, &mut to_client)?;
    to_client.shutdown(Shutdown::Both)
}
