"""Finding a model's files: in a folder that the user names, in the hub's cache, or on the hub."""

from dataclasses import dataclass
from pathlib import Path

from curator.errors import CuratorError, TransientError

_TRY_AGAIN = {408, 429, 500, 502, 503, 504}


@dataclass(frozen=True, slots=True)
class Model:
    """A model on Hugging Face, and what a user can do who cannot get it."""

    name: str  # owner/name
    revision: str = "main"
    remedy: str = "Name a folder that holds it with `--models DIR`."

    def file(self, filename: str, folder: Path | None) -> Path:
        """One of its files. Only a file that is not on this machine yet costs a network call."""
        if folder is None:
            return self._from_hub(filename)
        path = folder / self.name / filename
        if not path.is_file():
            raise self.unusable(f"{path} does not exist")
        return path

    def unusable(self, cause: object, kind: type[CuratorError] = CuratorError) -> CuratorError:
        reason = str(cause).strip().partition("\n")[0].rstrip(".")
        return kind(f"Cannot get the model {self.name}: {reason}. {self.remedy}")

    def _from_hub(self, filename: str) -> Path:
        from huggingface_hub import hf_hub_download, is_offline_mode, try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.name, filename, revision=self.revision)
            if isinstance(cached, str):
                return Path(cached)
            self._reach_hub(filename)
            return Path(hf_hub_download(self.name, filename, revision=self.revision))
        except CuratorError:
            raise
        # The hub passes on its HTTP library's errors, which share no base class with its own.
        except Exception as error:
            passing = not is_offline_mode() and _may_pass(error)
            cause = error.__cause__ or error
            raise self.unusable(cause, TransientError if passing else CuratorError) from error

    def _reach_hub(self, filename: str) -> None:
        """Ask once. With no network, a download would try again and again for half a minute."""
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
        from huggingface_hub.errors import HfHubHTTPError

        address = hf_hub_url(self.name, filename, revision=self.revision)
        try:
            get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        except HfHubHTTPError:
            return  # the hub answered, and the download knows which answers are worth a wait
        except Exception as error:
            reason = str(error).partition("\n")[0]
            raise self.unusable(
                f"it is not on this machine, and asking for it failed: {reason}"
            ) from error


def _may_pass(error: BaseException) -> bool:
    """Whether a download failed for the network or a busy server, and not for a refusal."""
    cause = error.__cause__ or error
    for failure in (error, cause):
        response = getattr(failure, "response", None)
        if response is not None:
            return response.status_code in _TRY_AGAIN
    return isinstance(cause, ConnectionError | TimeoutError) or not isinstance(
        cause, OSError | ValueError
    )
