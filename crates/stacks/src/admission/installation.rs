//! Chooses the engine and the providers of a request, without making the client wait for a download.

use std::pin::pin;
use std::time::Duration;

use rostf_engine::State;
use rostf_engine::install::Pins;
use rostf_engine::simulation::Simulation;
use rostf_template::Compiled;
use tokio::time::timeout;

use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::inputs::install_toolchain;
use crate::model::{Dispatch, EngineInfo, Result};
use crate::runner::Toolchain;

/// How long a request waits for a download that a worker can finish later. The Node.js client of
/// ROS stops waiting for a reply after three seconds.
const INSTALL_TIMEOUT: Duration = Duration::from_millis(1500);

pub(super) struct Installation {
    pub(super) engine: EngineInfo,
    pub(super) pins: Pins,
    /// `None` if it is still being downloaded. `engine` is then the expected one.
    pub(super) toolchain: Option<Box<dyn Toolchain>>,
}

impl Installation {
    fn finished(toolchain: Box<dyn Toolchain>) -> Self {
        Self {
            engine: toolchain.engine(),
            pins: toolchain.pins(),
            toolchain: Some(toolchain),
        }
    }
}

/// Like [`install_toolchain`], but a server waits only for a short time if it can predict the
/// engine's version. The download then continues in the background, and the operation later finds
/// the result in the cache.
pub(super) async fn begin_installation(
    account: &AccountContext,
    template: &Compiled,
    exact_engine: bool,
    pins: Pins,
    state: Option<&State>,
    simulation: Option<Simulation>,
) -> Result<Installation> {
    // A simulated stack is stored together with its provider schemas, so its request must wait for
    // the installation. So must a template that only some engines can run.
    let may_defer = simulation.is_none()
        && !template.has_experiments()
        && account.service().settings().dispatch == Dispatch::Queue;
    let install = install_toolchain(
        account,
        template,
        exact_engine,
        pins.clone(),
        state,
        simulation,
    );
    let mut install = pin!(install);
    if may_defer {
        if let Ok(toolchain) = timeout(INSTALL_TIMEOUT, &mut install).await {
            return toolchain.map(Installation::finished);
        }
        let (runner, transform) = (account.service().runner().clone(), template.transform());
        if let Some(engine) = blocking(move || runner.expected_engine(transform)).await {
            return Ok(Installation {
                engine,
                pins,
                toolchain: None,
            });
        }
    }
    install.await.map(Installation::finished)
}
