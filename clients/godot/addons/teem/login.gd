class_name TeemLogin
extends RefCounted
## How [method TeemClient.join] logs in. If you set no password, token or mode, you are a guest.

enum Mode {
	LOG_IN,  ## The account must exist.
	SIGN_UP,  ## Create the account.
	RECOVER,  ## Use [member recovery_code], and make [member password] the new password.
	LOG_IN_OR_SIGN_UP,  ## For bots. A person who mistyped a name would get a new account.
}

const _MODE_NAMES: Array[String] = ["log_in", "sign_up", "recover", ""]

var password := "":
	set(value):
		password = value
		_wants_account = true
var mode := Mode.LOG_IN:
	set(value):
		mode = value
		_wants_account = true
var recovery_code := ""
## A token from your own login service, in place of a password.
var jwt := "":
	set(value):
		jwt = value
		_wants_account = true
## From an earlier [signal TeemClient.credentials_received]. With it, other people's guesses cannot
## lock the player out.
var device := ""
## One of the account's further characters.
var character := ""
## The class of a character that has none yet.
var player_class := ""

var _wants_account := false


## Whether it is meant for an account, but has nothing to prove one with.
func lacks_password() -> bool:
	return _wants_account and not has_account()


func has_account() -> bool:
	return not (password.is_empty() and jwt.is_empty())


## The keys of a hello that prove who you are.
func credentials() -> Dictionary:
	if not has_account():
		return {}
	return {
		"password": password,
		"jwt": jwt,
		"device": device,
		"mode": _MODE_NAMES[mode],
		"recovery_code": recovery_code if mode == Mode.RECOVER else "",
	}


func copy() -> TeemLogin:
	var other := TeemLogin.new()
	for property in get_property_list():
		var key: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			other.set(key, get(key))
	return other
