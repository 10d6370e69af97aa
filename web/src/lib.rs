//! The workbench's answers, for library.js to call. It is a crate of its own because naming an
//! export or an import counts as `unsafe`, which the library forbids.

use std::cell::RefCell;

use battleodds::workbench::Workbench;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// So much more of the work is done.
    safe fn advance(share: f64);
}

thread_local! {
    static WORKBENCH: Workbench = Workbench::default();
    /// A question on its way in, and then its reply on its way out.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the message a length, and says where in memory it is.
#[unsafe(no_mangle)]
extern "C" fn message(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        message.resize(length, 0);
        message.as_mut_ptr()
    })
}

/// Takes a question's name, a line end and its body. Leaves a status and a media type, a line end
/// and a body, and gives their length.
#[unsafe(no_mangle)]
extern "C" fn answer() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let question = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let body = parts.next().unwrap_or_default();
        let reply = WORKBENCH.with(|own| own.ask(&question, body, |share| advance(share)));
        let head = format!("{} {}\n", reply.status, reply.kind);
        *message = [head.as_bytes(), &reply.body].concat();
        message.len()
    })
}
