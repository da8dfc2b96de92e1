"""The lint gate: plan -> run -> facts -> decide -> wording."""
