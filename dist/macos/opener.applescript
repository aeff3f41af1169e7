-- Finder delivers a double-clicked file as an event, which winit does not forward.
-- So this helper owns the file type, and starts a window of the app with the file as its argument.
on open rosters
	repeat with roster in rosters
		do shell script "open -n -b org.sagewright.Sagewright --args " & quoted form of POSIX path of roster
	end repeat
end open
